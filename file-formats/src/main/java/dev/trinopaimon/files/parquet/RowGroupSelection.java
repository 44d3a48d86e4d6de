package dev.trinopaimon.files.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.trinopaimon.files.io.RowSpan;
import io.trino.parquet.BloomFilterStore;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.metadata.BlockMetadata;
import io.trino.parquet.metadata.PrunedBlockMetadata;
import io.trino.parquet.predicate.PredicateUtils;
import io.trino.parquet.predicate.TupleDomainParquetPredicate;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.parquet.reader.TrinoColumnIndexStore;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.joda.time.DateTimeZone.UTC;

/**
 * The row groups and pages that a filter leaves, and the positions of their rows. Trino's reader numbers rows
 * wrongly once it skips pages, so this works out the same row ranges from the same predicate and indexes.
 */
record RowGroupSelection(List<RowGroupInfo> rowGroups, TupleDomainParquetPredicate predicate, List<RowSpan> rows, long skippedRows)
{
    private static final int MAX_BLOOM_FILTER_PROBES = 100;

    /**
     * @param columns all that are read, the filtered ones included
     */
    static RowGroupSelection select(ParquetDataSource source, ParquetReaderOptions options, List<BlockMetadata> blocks, List<ColumnDescriptor> columns, Map<ColumnDescriptor, Domain> domains)
            throws IOException
    {
        Map<List<String>, ColumnDescriptor> columnsByPath = Maps.uniqueIndex(columns, column -> ImmutableList.copyOf(column.getPath()));
        Set<ColumnPath> paths = columns.stream().map(column -> ColumnPath.get(column.getPath())).collect(toImmutableSet());
        TupleDomain<ColumnDescriptor> filter = TupleDomain.withColumnDomains(domains);
        TupleDomainParquetPredicate predicate = new TupleDomainParquetPredicate(filter, ImmutableList.copyOf(domains.keySet()), UTC);
        Optional<FilterPredicate> pageFilter = predicate.toParquetFilter(UTC);

        ImmutableList.Builder<RowGroupInfo> rowGroups = ImmutableList.builder();
        ImmutableList.Builder<RowSpan> rows = ImmutableList.builder();
        long skippedRows = 0;
        for (BlockMetadata block : blocks) {
            skippedRows += block.rowCount();
            PrunedBlockMetadata chunks = PrunedBlockMetadata.createPrunedColumnsMetadata(block, source.getId(), columnsByPath);
            chunks.getColumns().forEach(chunk -> checkCodec(chunk.getCodec()));
            Optional<ColumnIndexStore> pageIndexes = pageFilter
                    .filter(_ -> chunks.getColumns().stream().allMatch(chunk -> chunk.getOffsetIndexReference() != null))
                    .flatMap(_ -> TrinoColumnIndexStore.getColumnIndexStore(source, block, columnsByPath, filter, options, Optional.empty()));
            Optional<BloomFilterStore> bloomFilters = BloomFilterStore.getBloomFilterStore(source, block, filter, options, Optional.empty());
            if (!PredicateUtils.predicateMatches(predicate, chunks, source, columnsByPath, filter, pageIndexes, bloomFilters, UTC, MAX_BLOOM_FILTER_PROBES, Optional.empty())) {
                continue;
            }
            RowRanges ranges = pageIndexes
                    .map(indexes -> ColumnIndexFilter.calculateRowRanges(FilterCompat.get(pageFilter.orElseThrow()), indexes, paths, block.rowCount()))
                    .orElseGet(() -> RowRanges.createSingle(block.rowCount()));
            if (ranges.rowCount() > 0) {
                rowGroups.add(new RowGroupInfo(chunks, block.fileRowCountOffset(), pageIndexes));
                ranges.getRanges().forEach(range -> rows.add(new RowSpan(block.fileRowCountOffset() + range.from, range.to - range.from + 1)));
                skippedRows -= ranges.rowCount();
            }
        }
        return new RowGroupSelection(rowGroups.build(), predicate, rows.build(), skippedRows);
    }

    private static void checkCodec(CompressionCodecName codec)
    {
        if (codec == CompressionCodecName.BROTLI) {
            throw new TrinoException(NOT_SUPPORTED, "Parquet codec %s is not supported".formatted(codec));
        }
    }
}
