package dev.trinopaimon.plugin.statistics;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.inject.Inject;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.Analysis;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.semantics.CatalogRules;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.store.AnalysisStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.table.TableReference;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.SqlDomains;
import dev.trinopaimon.reader.scan.ManifestScan;
import dev.trinopaimon.reader.scan.ReadSupport;
import dev.trinopaimon.reader.scan.RowCounts;
import dev.trinopaimon.reader.scan.ScanFilter;
import dev.trinopaimon.reader.scan.TableScan;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;

import static java.util.Objects.requireNonNull;

/**
 * Statistics for the optimizer. Only the partition filter counts: the engine applies the others, and estimates them itself.
 */
public final class TableEstimates
{
    private static final Logger log = Logger.get(TableEstimates.class);
    private static final int CACHED_SCANS = 256;

    private record Scan(TableReference table, Snapshot snapshot, TupleDomain<PaimonColumnHandle> partitions) {}

    private final TableEnvironment environment;
    private final ExecutorService executor;
    private final Cache<Scan, TableStatistics> cache = CacheBuilder.newBuilder().maximumSize(CACHED_SCANS).build();

    @Inject
    TableEstimates(TableEnvironment environment, ExecutorService executor)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.executor = requireNonNull(executor, "executor is null");
    }

    public TableStatistics of(PaimonTableHandle handle)
    {
        Table table = handle.table().open(environment);
        if (!(handle.selection() instanceof Selection.Rows) || !TableScan.showsOnlyItsBuckets(table.files()) || CatalogRules.restrict(table.options())) {
            return TableStatistics.empty();
        }
        if (handle.snapshot().isEmpty()) {
            return TableStatistics.builder().setRowCount(Estimate.zero()).build();
        }
        Scan scan = new Scan(handle.table(), handle.snapshot().orElseThrow(), handle.partitionFilter());
        return Optional.ofNullable(cache.getIfPresent(scan)).orElseGet(() -> {
            TableStatistics statistics = compute(table, scan);
            cache.put(scan, statistics);
            return statistics;
        });
    }

    private TableStatistics compute(Table table, Scan scan)
    {
        ReadSupport.check(table.files());
        Snapshot snapshot = scan.snapshot();
        ScanFilter filter = new ScanFilter(PartitionFilter.of(table.semantics(), scan.partitions()), SqlDomains.toStorage(scan.partitions()));
        List<BucketFiles> buckets = new ManifestScan(table, filter, executor, new ReadMetrics()).buckets(snapshot);
        Optional<Analysis> analysis = snapshot.statistics().flatMap(fileName -> readAnalysis(table.location(), fileName));

        long rows = buckets.stream().mapToLong(bucket -> rows(table.semantics(), bucket)).sum();
        if (scan.partitions().isAll() && snapshot.commitKind() == CommitKind.ANALYZE) {
            rows = analysis.filter(found -> found.snapshotId() == snapshot.id() - 1).map(Analysis::rowCount).orElse(OptionalLong.empty()).orElse(rows);
        }
        TableStatistics.Builder statistics = TableStatistics.builder().setRowCount(Estimate.of((double) rows));
        ColumnEstimates columns = new ColumnEstimates(table.files(), buckets, (double) rows, analysis);
        for (DataField field : table.schema().fields()) {
            if (field.type() instanceof ScalarType type) {
                statistics.setColumnStatistics(PaimonColumnHandle.of(field), columns.of(field, type));
            }
        }
        return statistics.build();
    }

    /**
     * Records that a newer one supersedes are counted, because only a merge finds them.
     */
    private static long rows(TableSemantics table, BucketFiles bucket)
    {
        long records = 0;
        for (LiveFile file : RowCounts.countable(table, bucket.files())) {
            records += Math.max(0, file.meta().rowCount() - file.deletedRows().orElse(0) - file.meta().deleteRowCount().orElse(0));
        }
        return records;
    }

    static Optional<Analysis> readAnalysis(TableLocation table, String fileName)
    {
        try {
            return Optional.of(new AnalysisStore(table).read(fileName));
        }
        catch (TrinoException e) {
            // No row depends on it, and ANALYZE must be able to replace it
            log.warn(e, "Planning without the analyzed statistics of table %s", table.name());
            return Optional.empty();
        }
    }
}
