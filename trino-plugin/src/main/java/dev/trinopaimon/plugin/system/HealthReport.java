package dev.trinopaimon.plugin.system;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.maintenance.health.BucketFigures;
import dev.trinopaimon.maintenance.health.BucketHealth;
import dev.trinopaimon.maintenance.health.Finding;
import dev.trinopaimon.maintenance.health.Remedy;
import dev.trinopaimon.maintenance.health.StaleConsumers;
import dev.trinopaimon.maintenance.health.TableHealth;
import dev.trinopaimon.plugin.handle.MaterializedViewNames;
import dev.trinopaimon.plugin.type.SqlLiterals;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.TypeUtils;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static dev.trinopaimon.format.CatalogNames.lowerCase;
import static dev.trinopaimon.plugin.type.SqlLiterals.identifier;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.stream.Collectors.joining;

/**
 * {@code "t$health"}: a row per bucket with its figures, a verdict, and the statement that puts it right. A finding about the
 * whole table is a row without figures.
 */
final class HealthReport
        implements TableReport
{
    private static final List<ColumnMetadata> COLUMNS = ImmutableList.of(
            new ColumnMetadata("partition", VARCHAR),
            new ColumnMetadata("bucket", INTEGER),
            new ColumnMetadata("sorted_runs", INTEGER),
            new ColumnMetadata("files", INTEGER),
            new ColumnMetadata("small_files", INTEGER),
            new ColumnMetadata("bytes", BIGINT),
            new ColumnMetadata("records", BIGINT),
            new ColumnMetadata("delete_records", BIGINT),
            new ColumnMetadata("superseded_rows", BIGINT),
            new ColumnMetadata("verdict", VARCHAR),
            new ColumnMetadata("detail", VARCHAR),
            new ColumnMetadata("statement", VARCHAR));

    private final String catalogName;

    @Inject
    HealthReport(CatalogName catalogName)
    {
        this.catalogName = catalogName.toString();
    }

    @Override
    public String name()
    {
        return "health";
    }

    @Override
    public List<ColumnMetadata> columns()
    {
        return COLUMNS;
    }

    @Override
    public boolean showsPartitionValues()
    {
        return true;
    }

    @Override
    public List<DataField> revealedColumns(Table table)
    {
        return table.schema().partitionFields();
    }

    @Override
    public Iterator<Row> rows(Table table, Supplier<Optional<Snapshot>> snapshot)
    {
        return Iterators.concat(
                Iterators.transform(StaleConsumers.of(table).iterator(), finding -> new Row(row(table.files(), finding), Optional.empty())),
                Iterators.transform(TableHealth.of(table).iterator(), health -> new Row(row(table.files(), health), Optional.of(health.figures().bucket().partition()))));
    }

    private List<Object> row(TableFiles table, Finding finding)
    {
        List<Object> verdict = Arrays.asList(finding.verdict().name(), finding.detail(), finding.remedy().flatMap(remedy -> statement(table, BinaryRow.EMPTY, remedy)).orElse(null));
        return Lists.newArrayList(Iterables.concat(Collections.nCopies(COLUMNS.size() - verdict.size(), null), verdict));
    }

    private List<Object> row(TableFiles table, BucketHealth health)
    {
        BucketFigures figures = health.figures();
        BinaryRow partition = figures.bucket().partition();
        return Arrays.asList(
                Strings.emptyToNull(describe(table.semantics(), partition)),
                figures.bucket().bucket(),
                table.semantics().isKeyed() ? figures.sortedRuns() : null,
                figures.files(),
                figures.smallFiles(),
                figures.bytes(),
                figures.records(),
                figures.deleteRecords(),
                figures.supersededRows(),
                health.verdict().name(),
                Strings.emptyToNull(health.findings().stream().map(Finding::detail).collect(joining(" "))),
                health.remedy().flatMap(remedy -> statement(table, partition, remedy)).orElse(null));
    }

    private Optional<String> statement(TableFiles table, BinaryRow partition, Remedy remedy)
    {
        if (MaterializedViewNames.isView(table.schema())) {
            // The engine runs no procedure on one
            return Optional.empty();
        }
        String prefix = "ALTER TABLE %s.%s.%s EXECUTE ".formatted(identifier(catalogName), identifier(lowerCase(table.name().database())), identifier(lowerCase(table.name().table())));
        Optional<String> branch = Optional.of(table.location().paths().branch())
                .filter(name -> !name.equals(TableName.MAIN_BRANCH))
                .map(name -> "branch => " + SqlLiterals.of(ScalarType.STRING, utf8Slice(name)));
        return Optional.of(prefix + switch (remedy) {
            case Remedy.Compact _ -> {
                // An incrementally clustered table would otherwise rewrite only its new files
                Optional<String> strategy = Optional.of("strategy => 'full'").filter(_ -> table.options().get(FileOptions.CLUSTERING_INCREMENTAL));
                String arguments = Stream.concat(strategy.stream(), branch.stream()).collect(joining(", "));
                yield "compact" + (arguments.isEmpty() ? "" : "(" + arguments + ")") + whereClause(table.semantics(), partition);
            }
            case Remedy.Rescale rescale -> "rescale(bucket => %s%s)".formatted(rescale.buckets(), branch.map(", "::concat).orElse(""));
            case Remedy.RemoveConsumer(String id) -> "reset_consumer(consumer_id => %s%s)".formatted(SqlLiterals.of(ScalarType.STRING, utf8Slice(id)), branch.map(", "::concat).orElse(""));
        });
    }

    private static String describe(TableSemantics table, BinaryRow partition)
    {
        List<String> parts = new ArrayList<>();
        forEachValue(table, partition, (field, value) -> parts.add(lowerCase(field.name()) + "=" + value.map(present -> SqlLiterals.text((ScalarType) field.type(), present)).orElse("NULL")));
        return String.join("/", parts);
    }

    private static String whereClause(TableSemantics table, BinaryRow partition)
    {
        List<String> conditions = new ArrayList<>();
        forEachValue(table, partition, (field, value) -> {
            String column = identifier(lowerCase(field.name()));
            if (value.isEmpty()) {
                conditions.add(column + " IS NULL");
            }
            // No comparison selects NaN, so the statement then covers the column's other values too
            else if (!TypeUtils.isFloatingPointNaN(field.storageType(), value.orElseThrow())) {
                conditions.add(column + " = " + SqlLiterals.of((ScalarType) field.type(), value.orElseThrow()));
            }
        });
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    private static void forEachValue(TableSemantics table, BinaryRow partition, BiConsumer<DataField, Optional<Object>> action)
    {
        RowCodec codec = table.partitionCodec();
        for (int index = 0; index < codec.fields().size(); index++) {
            action.accept(codec.fields().get(index), codec.value(partition, index));
        }
    }
}
