package dev.trinopaimon.plugin.handle;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.plugin.type.SqlBlocks;
import io.trino.spi.Page;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.expression.Constant;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * Tests partitions against a filter on their SQL values.
 */
public final class PartitionFilter
{
    private PartitionFilter() {}

    public static Predicate<BinaryRow> of(TableSemantics table, PaimonTableHandle handle)
    {
        return of(table, handle.partitionFilter()).and(partition -> handle.partitions().map(chosen -> chosen.contains(partition)).orElse(true));
    }

    /**
     * Domains of other columns are ignored.
     */
    public static Predicate<BinaryRow> of(TableSemantics table, TupleDomain<PaimonColumnHandle> filter)
    {
        if (filter.isNone()) {
            return _ -> false;
        }
        Map<PaimonColumnHandle, Domain> domains = Maps.filterKeys(filter.getDomains().orElseThrow(), column -> table.schema().partitionKeys().contains(column.name()));
        if (domains.isEmpty()) {
            return _ -> true;
        }
        return partition -> {
            Map<String, NullableValue> values = sqlValues(table, partition);
            return domains.entrySet().stream().allMatch(entry -> includes(entry.getValue(), values.get(entry.getKey().name())));
        };
    }

    /**
     * Rules out partitions by conditions that are no domains, such as {@code month(day) = 2}. The engine applies them again.
     */
    public static Predicate<BinaryRow> of(TableSemantics table, Constraint constraint, ConnectorExpressionEvaluator evaluator, ConnectorSession session)
    {
        Map<String, ColumnHandle> variables = partitionVariables(table, constraint);
        if (variables.isEmpty() || constraint.getExpression().equals(Constant.TRUE)) {
            return _ -> true;
        }
        ConnectorExpressionEvaluator.Prepared condition = evaluator.prepare(session, constraint.getExpression());
        return partition -> evaluate(table, condition, variables, partition).orElse(true);
    }

    public static Map<String, ColumnHandle> partitionVariables(TableSemantics table, Constraint constraint)
    {
        return Maps.filterValues(constraint.getAssignments(), column -> table.schema().partitionKeys().contains(((PaimonColumnHandle) column).name()));
    }

    /**
     * Returns empty if the partition does not decide the condition, or makes it fail.
     */
    public static Optional<Boolean> evaluate(TableSemantics table, ConnectorExpressionEvaluator.Prepared condition, Map<String, ColumnHandle> variables, BinaryRow partition)
    {
        Map<String, NullableValue> values = sqlValues(table, partition);
        return condition.tryEvaluate(Maps.transformValues(variables, column -> values.get(((PaimonColumnHandle) column).name()))) instanceof ConnectorExpressionEvaluator.EvaluationResult.Value result
                ? Optional.of(result.value() instanceof Boolean matches && matches)
                : Optional.empty();
    }

    private static boolean includes(Domain domain, NullableValue value)
    {
        if (!value.isNull() && TypeUtils.isFloatingPointNaN(value.getType(), value.getValue())) {
            return domain.getValues().isAll();
        }
        return domain.includesNullableValue(value.getValue());
    }

    /**
     * By column name, because a fallback branch can differ from the filter's table in nullability.
     */
    private static Map<String, NullableValue> sqlValues(TableSemantics table, BinaryRow partition)
    {
        List<DataField> fields = table.partitionCodec().fields();
        Page stored = table.partitionCodec().toPage(partition);
        ImmutableMap.Builder<String, NullableValue> values = ImmutableMap.builder();
        for (int channel = 0; channel < fields.size(); channel++) {
            PaimonColumnHandle column = PaimonColumnHandle.of(fields.get(channel));
            Type type = column.sqlType();
            values.put(column.name(), new NullableValue(type, readNativeValue(type, SqlBlocks.toSql(column.type(), stored.getBlock(channel)), 0)));
        }
        return values.buildOrThrow();
    }
}
