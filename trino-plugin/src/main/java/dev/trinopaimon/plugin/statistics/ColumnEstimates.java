package dev.trinopaimon.plugin.statistics;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.model.Analysis;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.reader.range.RowRange;
import dev.trinopaimon.reader.scan.ColumnBounds;
import dev.trinopaimon.reader.scan.FileStatistics;
import io.trino.spi.statistics.ColumnStatistics;
import io.trino.spi.statistics.DoubleRange;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.StatsUtil;
import io.trino.spi.type.Type;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Estimates for the columns of some buckets, from their files' bounds and the last ANALYZE.
 */
final class ColumnEstimates
{
    // Above these, decoding every file's bounds would cost more than a better plan is likely to save
    private static final int MAX_FILES_FOR_BOUNDS = 20_000;
    private static final int MAX_BOUNDS = 1_000_000;
    // A column that was this close to unique is taken to grow with the table
    private static final double NEARLY_UNIQUE = 0.9;
    private static final Set<ScalarKind> COUNTABLE = Sets.immutableEnumSet(ScalarKind.TINYINT, ScalarKind.SMALLINT, ScalarKind.INT, ScalarKind.BIGINT, ScalarKind.DATE);

    private final TableSemantics table;
    private final FileStatistics fileStatistics;
    private final List<DataFileMeta> files;
    // The files that decide a column, by its id
    private final IntFunction<Stream<DataFileMeta>> filesOfColumn;
    private final Map<BinaryRow, Long> partitionRecords = new HashMap<>();
    private final double rows;
    private final Optional<Analysis> analysis;

    ColumnEstimates(TableFiles table, List<BucketFiles> buckets, double rows, Optional<Analysis> analysis)
    {
        this.table = table.semantics();
        this.fileStatistics = new FileStatistics(table);
        this.files = buckets.stream().flatMap(bucket -> bucket.files().stream()).map(LiveFile::meta).collect(toImmutableList());
        List<RowRange> ranges = this.table.structure() == Structure.COLUMN_FILES ? buckets.stream().flatMap(bucket -> RowRange.of(table.name(), bucket.files()).stream()).toList() : ImmutableList.of();
        this.filesOfColumn = id -> ranges.isEmpty() ? files.stream() : ranges.stream().map(range -> range.holderOf(table, id).orElseGet(range::anchor).meta());
        this.rows = rows;
        this.analysis = analysis;
        buckets.forEach(bucket -> partitionRecords.merge(bucket.bucket().partition(), bucket.files().stream().mapToLong(file -> file.meta().rowCount()).sum(), Long::sum));
    }

    ColumnStatistics of(DataField field, ScalarType type)
    {
        List<ColumnBounds> bounds = bounds(field, type);
        Optional<Analysis.Column> analyzed = analysis.flatMap(found -> found.column(field.id()));
        Optional<DoubleRange> range = range(field.storageType(), bounds);
        double nulls = type.nullable() ? nullFraction(bounds, analyzed) : 0;
        double values = Double.isNaN(nulls) ? rows : rows * (1 - nulls);
        double possible = range.filter(_ -> COUNTABLE.contains(type.kind())).map(known -> Math.min(values, known.getMax() - known.getMin() + 1)).orElse(values);
        return ColumnStatistics.builder()
                .setRange(range)
                .setNullsFraction(estimate(nulls))
                .setDistinctValuesCount(estimate(Math.min(possible, distinctCount(field, type, bounds, analyzed, possible < values))))
                .setDataSize(estimate(values * analyzed.map(column -> orNaN(column.averageLength())).orElse(Double.NaN)))
                .build();
    }

    private List<ColumnBounds> bounds(DataField field, ScalarType type)
    {
        int position = table.schema().partitionKeys().indexOf(field.name());
        if (position >= 0) {
            return partitionRecords.entrySet().stream()
                    .map(partition -> {
                        Optional<Object> value = RowCodec.value(partition.getKey(), position, type);
                        return new ColumnBounds(value, value, OptionalLong.of(value.isPresent() ? 0 : partition.getValue()), partition.getValue());
                    })
                    .collect(toImmutableList());
        }
        boolean rowsAreRecords = table.rowsAreRecords();
        if (files.size() > Math.min(MAX_FILES_FOR_BOUNDS, MAX_BOUNDS / table.schema().fields().size()) || !(rowsAreRecords || table.schema().primaryKeys().contains(field.name()))) {
            return ImmutableList.of();
        }
        return filesOfColumn.apply(field.id()).map(file -> fileStatistics.bounds(file, field.id())).collect(toImmutableList());
    }

    /**
     * @param dense whether the column has more values than its range can tell apart, as a foreign key does
     */
    private double distinctCount(DataField field, ScalarType type, List<ColumnBounds> bounds, Optional<Analysis.Column> analyzed, boolean dense)
    {
        TableSchema schema = table.schema();
        if (schema.partitionKeys().contains(field.name())) {
            return bounds.stream().flatMap(partition -> partition.min().stream()).distinct().count();
        }
        boolean inKey = schema.primaryKeys().contains(field.name());
        if (inKey && (schema.primaryKeys().size() == 1 || (schema.keyFields().size() == 1 && partitionRecords.size() == 1))) {
            return rows;
        }
        double counted = analyzed.map(column -> orNaN(column.distinctCount())).orElse(Double.NaN);
        if (Double.isNaN(counted)) {
            // The caller narrows this to the width of the range, which keys tend to fill. Without any count, the engine orders no joins.
            return dense || (inKey && COUNTABLE.contains(type.kind())) ? rows : Double.NaN;
        }
        double share = counted / analyzedRows();
        return share >= NEARLY_UNIQUE ? share * rows : counted;
    }

    private double nullFraction(List<ColumnBounds> bounds, Optional<Analysis.Column> analyzed)
    {
        double stored = bounds.stream().mapToDouble(file -> orNaN(file.nullCount())).sum() / bounds.stream().mapToDouble(ColumnBounds::rowCount).sum();
        return Math.clamp(Double.isNaN(stored) ? analyzed.map(column -> orNaN(column.nullCount()) / analyzedRows()).orElse(Double.NaN) : stored, 0, 1);
    }

    private double analyzedRows()
    {
        return analysis.map(found -> orNaN(found.rowCount())).orElse(Double.NaN);
    }

    private static Optional<DoubleRange> range(Type type, List<ColumnBounds> bounds)
    {
        double min = Double.POSITIVE_INFINITY;
        double max = Double.NEGATIVE_INFINITY;
        for (ColumnBounds file : bounds) {
            if (file.nullCount().orElse(-1) != file.rowCount()) {
                // An unknown bound is NaN, which stays
                min = Math.min(min, toDouble(type, file.min()));
                max = Math.max(max, toDouble(type, file.max()));
            }
        }
        return min <= max ? Optional.of(new DoubleRange(min, max)) : Optional.empty();
    }

    private static double toDouble(Type type, Optional<Object> value)
    {
        return value.map(known -> StatsUtil.toStatsRepresentation(type, known).orElse(Double.NaN)).orElse(Double.NaN);
    }

    private static double orNaN(OptionalLong count)
    {
        return count.orElse(-1) < 0 ? Double.NaN : count.orElseThrow();
    }

    private static Estimate estimate(double value)
    {
        return Double.isFinite(value) ? Estimate.of(value) : Estimate.unknown();
    }
}
