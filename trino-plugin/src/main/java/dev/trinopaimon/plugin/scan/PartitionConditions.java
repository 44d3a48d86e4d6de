package dev.trinopaimon.plugin.scan;

import com.google.common.collect.ImmutableSet;
import com.google.inject.Inject;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonExecuteHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.plugin.handle.PlannedStatement;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.TableVersions;
import dev.trinopaimon.reader.scan.TableScan;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

/**
 * Enforces conditions on partition columns that are no domains, such as {@code day LIKE '2026-01%'}, by listing the partitions
 * that meet them. That takes all manifests, so it is done only for procedures and for row changes, of which the engine runs
 * a DELETE on whole partitions when no filter remains. 
 */
public final class PartitionConditions
{
    private final TableEnvironment environment;
    private final ConnectorExpressionEvaluator evaluator;

    @Inject
    public PartitionConditions(TableEnvironment environment, ConnectorExpressionEvaluator evaluator)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.evaluator = requireNonNull(evaluator, "evaluator is null");
    }

    /**
     * The engine fails with an internal error if a filter remains in a procedure.
     */
    public static void checkMayKeepFilter(PlannedStatement statement)
    {
        if (statement instanceof PlannedStatement.Execute(PaimonExecuteHandle call)) {
            throw TableErrors.unsupported(call.table().name(), "run %s on".formatted(call.arguments().procedure()), "Trino cannot hand over this WHERE; use comparisons, IN, LIKE and functions of partition columns");
        }
    }

    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> apply(ConnectorSession session, PlannedStatement statement, PaimonTableHandle handle, Constraint constraint)
    {
        if (statement instanceof PlannedStatement.Plain || constraint.getExpression().equals(Constant.TRUE) || !(handle.selection() instanceof Selection.Latest) || handle.givesOnlyPart()) {
            return Optional.empty();
        }
        Optional<PaimonExecuteHandle> call = statement instanceof PlannedStatement.Execute execute ? Optional.of(execute.call()) : Optional.empty();
        // Alone, it stands for conditions that the engine cannot translate, and keeps whatever a connector does
        if (constraint.getExpression() instanceof Call opaque && opaque.getFunctionName().getName().equals("$engine_expression")) {
            checkMayKeepFilter(statement);
            return Optional.empty();
        }
        // A procedure's scan is planned on main, even if it runs on a branch
        PaimonTableHandle subject = call.map(PaimonExecuteHandle::table).filter(table -> !table.equals(handle.table())).map(table -> TableVersions.latest(table.open(environment))).orElse(handle);
        Table table = subject.table().open(environment);
        Map<String, ColumnHandle> variables = PartitionFilter.partitionVariables(table.semantics(), constraint);
        Map<Boolean, List<ConnectorExpression>> conjuncts = ConnectorExpressions.extractConjuncts(constraint.getExpression()).stream()
                .collect(partitioningBy(conjunct -> ConnectorExpressions.extractVariables(conjunct).stream().allMatch(variable -> variables.containsKey(variable.getName()))));
        if (call.isPresent() && !conjuncts.get(false).isEmpty()) {
            throw call.orElseThrow().unenforceableFilter();
        }
        if (conjuncts.get(true).isEmpty() || (call.isEmpty() && TableScan.otherBranchOption(table.files()).isPresent())) {
            return Optional.empty();
        }

        ConnectorExpressionEvaluator.Prepared condition = evaluator.prepare(session, ConnectorExpressions.and(conjuncts.get(true)));
        Predicate<BinaryRow> candidate = PartitionFilter.of(table.semantics(), handle).and(PartitionFilter.of(table.semantics(), constraint.getSummary().transformKeys(PaimonColumnHandle.class::cast)));
        Set<BinaryRow> chosen = new HashSet<>();
        for (BinaryRow partition : subject.snapshot().map(snapshot -> SnapshotFiles.partitions(table, snapshot, candidate)).orElse(ImmutableSet.of())) {
            Optional<Boolean> matches = PartitionFilter.evaluate(table.semantics(), condition, variables, partition);
            if (matches.isEmpty()) {
                call.ifPresent(procedure -> {
                    throw TableErrors.unsupported(table.name(), "run %s on".formatted(procedure.arguments().procedure()), "WHERE fails for partition " + table.semantics().partitionNames().path(partition));
                });
                return Optional.empty();
            }
            if (matches.orElseThrow()) {
                chosen.add(partition);
            }
        }
        return Optional.of(new ConstraintApplicationResult<>(handle.withPartitions(Optional.of(chosen)), constraint.getSummary(), ConnectorExpressions.and(conjuncts.get(false)), false));
    }
}
