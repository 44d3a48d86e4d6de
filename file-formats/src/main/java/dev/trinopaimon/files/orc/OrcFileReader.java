package dev.trinopaimon.files.orc;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.io.FileInput;
import dev.trinopaimon.files.io.FormatReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.files.io.RowSpan;
import dev.trinopaimon.files.io.StoredRead;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import io.airlift.units.DataSize;
import io.trino.orc.AbstractOrcDataSource;
import io.trino.orc.NameBasedFieldMapper;
import io.trino.orc.OrcDataSource;
import io.trino.orc.OrcDataSourceId;
import io.trino.orc.OrcReader;
import io.trino.orc.OrcReaderOptions;
import io.trino.orc.OrcRecordReader;
import io.trino.orc.TupleDomainOrcPredicate;
import io.trino.orc.TupleDomainOrcPredicate.TupleDomainOrcPredicateBuilder;
import io.trino.orc.metadata.ColumnMetadata;
import io.trino.orc.metadata.Footer;
import io.trino.orc.metadata.OrcMetadataReader;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.metadata.PostScript.HiveWriterVersion;
import io.trino.orc.metadata.RowGroupIndex;
import io.trino.orc.metadata.StripeFooter;
import io.trino.orc.metadata.StripeInformation;
import io.trino.orc.metadata.statistics.ColumnStatistics;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import org.joda.time.DateTimeZone;

import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;

public final class OrcFileReader
        implements FormatReader
{
    private static final int INITIAL_BATCH_ROWS = 16;
    private static final int MAX_BLOOM_FILTER_PROBES = 100;
    // A merge holds a buffer per stream of every run
    private static final OrcReaderOptions OPTIONS = new OrcReaderOptions()
            .withMaxBufferSize(DataSize.of(4, DataSize.Unit.MEGABYTE))
            .withStreamBufferSize(DataSize.of(4, DataSize.Unit.MEGABYTE))
            .withMaxReadBlockSize(DataSize.of(8, DataSize.Unit.MEGABYTE))
            .withMaxMergeDistance(DataSize.of(256, DataSize.Unit.KILOBYTE))
            .withTinyStripeThreshold(DataSize.of(512, DataSize.Unit.KILOBYTE));

    private final OrcRecordReader reader;
    private final List<Function<SourcePage, Block>> loaders = new ArrayList<>();
    private final ReadMetrics metrics;
    private long unreadRows;

    /**
     * @param table its zone stands in for the zone of the JVM that Paimon would read in
     */
    public OrcFileReader(TableSemantics table, FileInput input, StoredRead read, ReadContext context)
            throws IOException
    {
        ZoneId zone = table.zone();
        boolean legacyZonedTimestamps = table.options().get(FileOptions.ORC_LEGACY_ZONED_TIMESTAMPS);
        OrcDataSource source = new Source(input);
        StripeMetadata stripeMetadata = new StripeMetadata(zone);
        OrcTail tail = OrcTail.read(source, stripeMetadata);
        Footer footer = tail.footer();
        read.checkRowCount(footer.getStripes().stream().mapToLong(StripeInformation::getNumberOfRows).sum());
        stripeMetadata.groupRows = Math.clamp(footer.getNumberOfRows() / Math.max(1, footer.getStripes().size()), 1, Math.max(1, footer.getRowsInRowGroup().orElse(Integer.MAX_VALUE)));
        OrcColumns fileColumns = new OrcColumns(source.getId(), footer.getTypes(), stripeMetadata::current, zone, legacyZonedTimestamps);

        List<OrcColumns.Decoded> columns = new ArrayList<>();
        TupleDomainOrcPredicateBuilder predicate = TupleDomainOrcPredicate.builder().setBloomFiltersEnabled(true).setDomainCompactionThreshold(MAX_BLOOM_FILTER_PROBES);
        for (int index = 0; index < read.columns().size(); index++) {
            Optional<OrcColumns.Decoded> found = fileColumns.find(read.columns().get(index));
            if (found.isEmpty()) {
                Block absent = StoredRead.absentValue(read.columns().get(index));
                loaders.add(page -> RunLengthEncodedBlock.create(absent, page.getPositionCount()));
                continue;
            }
            OrcColumns.Decoded decoded = found.orElseThrow();
            int channel = columns.size();
            columns.add(decoded);
            loaders.add(page -> decoded.cast().apply(page.getBlock(channel)));
            Optional.ofNullable(read.filter().get(index))
                    .map(decoded.statisticsDomain())
                    .filter(domain -> !domain.isAll())
                    .ifPresent(domain -> predicate.addColumn(decoded.column().getColumnId(), domain));
        }

        this.metrics = context.metrics();
        this.unreadRows = footer.getStripes().stream()
                .filter(stripe -> stripe.getOffset() >= read.start() && stripe.getOffset() - read.start() < read.length())
                .mapToLong(StripeInformation::getNumberOfRows)
                .sum();
        this.reader = new OrcRecordReader(
                columns.stream().map(OrcColumns.Decoded::column).collect(toImmutableList()),
                columns.stream().map(OrcColumns.Decoded::type).collect(toImmutableList()),
                Collections.nCopies(columns.size(), OrcReader.fullyProjectedLayout()),
                false,
                predicate.build(),
                footer.getNumberOfRows(),
                footer.getStripes(),
                footer.getFileStats(),
                tail.metadata().getStripeStatsList(),
                source,
                read.start(),
                read.length(),
                footer.getTypes(),
                tail.decompressor(),
                footer.getRowsInRowGroup(),
                DateTimeZone.UTC,
                tail.writerVersion(),
                stripeMetadata,
                OPTIONS,
                ImmutableMap.of(),
                context.memory(),
                Optional.empty(),
                INITIAL_BATCH_ROWS,
                exception -> new IllegalStateException(exception.getMessage(), exception),
                NameBasedFieldMapper::create);
    }

    @Override
    public Optional<Batch> nextBatch()
            throws IOException
    {
        SourcePage page = reader.nextPage();
        if (page == null) {
            metrics.add(ReadCounter.ROWS_SKIPPED, unreadRows);
            return Optional.empty();
        }
        int rowCount = page.getPositionCount();
        unreadRows -= rowCount;
        return Optional.of(new Batch(rowCount, ImmutableList.of(new RowSpan(reader.getFilePosition(), rowCount)), column -> loaders.get(column).apply(page)));
    }

    @Override
    public void close()
            throws IOException
    {
        reader.close();
    }

    /**
     * Keeps the zone that the current stripe was written in, and hides it from Trino's reader, which knows fewer zone names.
     */
    private static final class StripeMetadata
            extends OrcMetadataReader
    {
        private final ZoneId fallback;
        private TimeZone current;
        private int groupRows = Integer.MAX_VALUE;

        @SuppressWarnings("deprecation") // Writers record whatever name their JVM has for its zone, such as "PST"
        StripeMetadata(ZoneId fallback)
        {
            super(OPTIONS.withReadLegacyShortZoneId(true));
            this.fallback = fallback;
            this.current = TimeZone.getTimeZone(fallback);
        }

        TimeZone current()
        {
            return current;
        }

        /**
 * Trino sizes its batches as if a row had one value per column. For the elements of collections, this gives it the size of a row's worth.
 */
        @Override
        public List<RowGroupIndex> readRowIndexes(HiveWriterVersion version, InputStream input)
                throws IOException
        {
            return super.readRowIndexes(version, input).stream().map(index -> {
                ColumnStatistics values = index.getColumnStatistics();
                long valuesPerRow = values == null ? 0 : values.getNumberOfValues() / groupRows;
                if (valuesPerRow < 2) {
                    return index;
                }

                long rowBytes = values.getMinAverageValueSizeInBytes() * valuesPerRow;
                return new RowGroupIndex(index.getPositions(), new ColumnStatistics(values.getNumberOfValues(), rowBytes, values.getBooleanStatistics(), values.getIntegerStatistics(), values.getDoubleStatistics(), values.getNumberOfNanValues(), values.getStringStatistics(), values.getDateStatistics(), values.getTimestampStatistics(), values.getDecimalStatistics(), values.getBinaryStatistics(), values.getBloomFilter()));
            }).collect(toImmutableList());
        }

        @Override
        public StripeFooter readStripeFooter(ColumnMetadata<OrcType> types, InputStream input, ZoneId legacyFileTimeZone)
                throws IOException
        {
            StripeFooter footer = super.readStripeFooter(types, input, fallback);
            current = TimeZone.getTimeZone(footer.getTimeZone());
            return new StripeFooter(footer.getStreams(), footer.getColumnEncodings(), ZoneId.of("UTC"));
        }
    }

    private static final class Source
            extends AbstractOrcDataSource
    {
        private final OrcChecksums input;

        Source(FileInput input)
                throws IOException
        {
            super(new OrcDataSourceId(input.location().fileName()), input.size(), OPTIONS);
            this.input = OrcChecksums.of(input);
        }

        @Override
        protected void readInternal(long position, byte[] buffer, int bufferOffset, int bufferLength)
                throws IOException
        {
            input.readFully(position, buffer, bufferOffset, bufferLength);
        }
    }
}
