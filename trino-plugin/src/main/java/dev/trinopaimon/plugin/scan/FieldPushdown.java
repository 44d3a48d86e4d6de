package dev.trinopaimon.plugin.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import io.trino.plugin.base.projection.ApplyProjectionUtil;
import io.trino.plugin.base.projection.ApplyProjectionUtil.ProjectedColumnRepresentation;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Replaces references to fields of rows by column handles of their own, so that the other fields are not read.
 */
final class FieldPushdown
{
    private FieldPushdown() {}

    static Optional<ProjectionApplicationResult<ConnectorTableHandle>> apply(ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments)
    {
        Map<ConnectorExpression, ProjectedColumnRepresentation> references = Maps.toMap(
                projections.stream().flatMap(projection -> ApplyProjectionUtil.extractSupportedProjectedColumns(projection).stream()).iterator(),
                ApplyProjectionUtil::createProjectedColumnRepresentation);
        if (references.values().stream().allMatch(ProjectedColumnRepresentation::isVariable)) {
            return Optional.empty();
        }

        Map<PaimonColumnHandle, Assignment> columns = new LinkedHashMap<>();
        Map<ConnectorExpression, Variable> variables = new HashMap<>();
        references.forEach((expression, reference) -> {
            PaimonColumnHandle base = (PaimonColumnHandle) assignments.get(reference.getVariable().getName());
            PaimonColumnHandle column = new PaimonColumnHandle(base.id(), base.name(), base.type(), ImmutableList.copyOf(Iterables.concat(base.path(), reference.getDereferenceIndices())));
            Assignment assignment = columns.computeIfAbsent(column, _ -> new Assignment(column + "#" + columns.size(), column, expression.getType()));
            variables.put(expression, new Variable(assignment.getVariable(), expression.getType()));
        });
        return Optional.of(new ProjectionApplicationResult<>(
                table,
                projections.stream().map(projection -> ApplyProjectionUtil.replaceWithNewVariables(projection, variables)).collect(toImmutableList()),
                ImmutableList.copyOf(columns.values()),
                false));
    }
}
