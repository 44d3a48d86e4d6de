package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import io.trino.spi.connector.TableProcedureExecutionMode;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * The catalog's table procedures by name.
 */
public final class Procedures
{
    static final String BRANCH = "branch";

    private final Map<String, TableProcedure> procedures;

    @Inject
    public Procedures(Set<TableProcedure> procedures)
    {
        this.procedures = Maps.uniqueIndex(procedures, TableProcedure::name);
    }

    public Set<TableProcedureMetadata> metadata()
    {
        return procedures.values().stream()
                .map(procedure -> new TableProcedureMetadata(procedure.name().toUpperCase(ENGLISH), executionMode(procedure), arguments(procedure)))
                .collect(toImmutableSet());
    }

    <T extends TableProcedure> T get(ProcedureArguments call, Class<T> type)
    {
        return type.cast(requireNonNull(procedures.get(call.procedure()), () -> "unknown procedure " + call.procedure()));
    }

    private static List<PropertyMetadata<?>> arguments(TableProcedure procedure)
    {
        if (!procedure.actsOnBranch()) {
            return procedure.arguments();
        }
        return ImmutableList.<PropertyMetadata<?>>builder()
                .addAll(procedure.arguments())
                .add(stringProperty(BRANCH, "The branch to act on, in place of main", null, false))
                .addAll(procedure.argumentsAfterBranch())
                .build();
    }

    private static TableProcedureExecutionMode executionMode(TableProcedure procedure)
    {
        return switch (procedure) {
            case CoordinatorProcedure _ -> TableProcedureExecutionMode.coordinatorOnly();
            case DistributedProcedure _ -> TableProcedureExecutionMode.distributedWithFilteringAndRepartitioning();
        };
    }
}
