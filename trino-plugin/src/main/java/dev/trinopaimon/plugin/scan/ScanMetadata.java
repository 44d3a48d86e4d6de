package dev.trinopaimon.plugin.scan;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.plugin.config.PaimonSessionProperties;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.type.SqlTypes;
import dev.trinopaimon.reader.scan.ReadSupport;
import io.trino.plugin.base.filter.UtcConstraintExtractor;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * Table and column handles, and what the optimizer pushes into them.
 */
public final class ScanMetadata
{
    private final TableEnvironment environment;
    private final BucketedScans bucketedScans;

    @Inject
    ScanMetadata(TableEnvironment environment, BucketedScans bucketedScans)
    {
        this.bucketedScans = requireNonNull(bucketedScans, "bucketedScans is null");
        this.environment = requireNonNull(environment, "environment is null");
    }

    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle handle)
    {
        TableSemantics table = open(handle).semantics();
        return Stream.concat(table.schema().fields().stream().filter(SqlTypes::isVisible).map(PaimonColumnHandle::of), hiddenColumns(table, ((PaimonTableHandle) handle).selection()))
                .collect(toImmutableMap(column -> column.name().toLowerCase(ENGLISH), column -> column));
    }

    /**
     * A column of the table hides one of these that has its name.
     */
    public static Stream<PaimonColumnHandle> hiddenColumns(TableSemantics table, Selection selection)
    {
        boolean tracksRows = !table.options().holdsInvalid(ColumnFileOptions.ROW_TRACKING) && table.tracksRows();
        Stream<PaimonColumnHandle> tracking = SystemFields.ROW_TRACKING.stream().filter(_ -> tracksRows).map(PaimonColumnHandle::of);
        return Stream.concat(Stream.of(selection instanceof Selection.Changes ? ChangeScans.ROW_KIND : PaimonColumnHandle.of(ColumnProjection.PATH), PaimonColumnHandle.JOB_RESULT), tracking)
                .filter(column -> table.schema().fields().stream().noneMatch(field -> field.name().equalsIgnoreCase(column.name())));
    }

    /**
     * Describes the columns that are not the table's own: hidden ones, row ids and nested fields.
     */
    public static ColumnMetadata hidden(PaimonColumnHandle column)
    {
        return ColumnMetadata.builder().setName(column.toString()).setType(column.sqlType()).setHidden(column.path().isEmpty()).build();
    }

    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(ConnectorSession session, ConnectorTableHandle table, Constraint constraint)
    {
        PaimonTableHandle handle = (PaimonTableHandle) table;
        if (handle.givesOnlyPart()) {
            return Optional.empty();
        }
        // Turns casts and truncations of timestamps into ranges
        UtcConstraintExtractor.ExtractionResult extracted = UtcConstraintExtractor.extractTupleDomain(constraint);
        TupleDomain<PaimonColumnHandle> filter = extracted.tupleDomain().transformKeys(PaimonColumnHandle.class::cast);
        List<String> partitionKeys = open(handle).schema().partitionKeys();
        TupleDomain<PaimonColumnHandle> onRows = filter.filter((column, _) -> !partitionKeys.contains(column.name()));

        PaimonTableHandle filtered = handle.withFilters(
                handle.partitionFilter().intersect(filter.filter((column, _) -> partitionKeys.contains(column.name()))),
                handle.rowFilter().intersect(onRows.filter((column, _) -> column.type() instanceof ScalarType && column.id() >= 0)));
        if (filtered.equals(handle)) {
            return Optional.empty();
        }
        return Optional.of(new ConstraintApplicationResult<>(filtered, onRows.transformKeys(ColumnHandle.class::cast), extracted.remainingExpression(), false));
    }

    public Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(ConnectorSession session, ConnectorTableHandle table, long limit)
    {
        PaimonTableHandle handle = (PaimonTableHandle) table;
        if (!handle.rowFilter().isAll() || handle.keyLimit().isPresent() || handle.selection() instanceof Selection.Summary || handle.limit().orElse(Long.MAX_VALUE) <= limit) {
            return Optional.empty();
        }
        return Optional.of(new LimitApplicationResult<>(handle.withLimit(limit), false, false));
    }

    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(ConnectorSession session, ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments)
    {
        if (((PaimonTableHandle) table).selection() instanceof Selection.Changes || !PaimonSessionProperties.projectionPushdownEnabled(session)) {
            return Optional.empty();
        }
        return FieldPushdown.apply(table, projections, assignments);
    }

    public ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle table)
    {
        PaimonTableHandle handle = (PaimonTableHandle) table;
        if (handle.selection() instanceof Selection.Summary) {
            return new ConnectorTableProperties();
        }
        return new ConnectorTableProperties(handle.partitionFilter().transformKeys(ColumnHandle.class::cast), bucketedScans.partitioning(handle), Optional.empty(), ImmutableList.of());
    }

    public Optional<ConnectorTableHandle> applyPartitioning(ConnectorSession session, ConnectorTableHandle table, Optional<ConnectorPartitioningHandle> partitioning, List<ColumnHandle> columns)
    {
        return bucketedScans.apply((PaimonTableHandle) table, partitioning, columns);
    }

    public void validateScan(ConnectorSession session, ConnectorTableHandle table)
    {
        ReadSupport.check(open(table));
    }

    private TableFiles open(ConnectorTableHandle handle)
    {
        return ((PaimonTableHandle) handle).table().open(environment).files();
    }
}
