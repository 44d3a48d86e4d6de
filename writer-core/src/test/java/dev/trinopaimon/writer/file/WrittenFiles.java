package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.predicate.TupleDomain;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Writes rows of plain Java values with {@link RollingFileWriter} and commits them, for Paimon to read.
 */
final class WrittenFiles
{
    static final BucketId BUCKET = new BucketId(BinaryRow.EMPTY, 0);

    private WrittenFiles() {}

    static List<DataFileMeta> append(OracleTable oracle, List<? extends List<?>> rows)
    {
        Table table = oracle.open();
        return commit(table, RollingFileWriter.appendFiles(table.files(), BUCKET, 0, FileSource.APPEND), pages(table.schema().fields(), rows));
    }

    /**
     * @param records end with the sequence number and the kind
     */
    static List<DataFileMeta> writeRecords(OracleTable oracle, int level, List<? extends List<?>> records)
    {
        Table table = oracle.open();
        return commit(table, RollingFileWriter.keyFiles(table.files(), BUCKET, level, FileSource.APPEND), recordPages(table, records));
    }

    static List<Page> recordPages(Table table, List<? extends List<?>> records)
    {
        return pages(ImmutableList.<DataField>builder().addAll(table.schema().fields()).add(SystemFields.SEQUENCE_NUMBER, SystemFields.VALUE_KIND).build(), records);
    }

    /**
     * Cuts the rows into pages of all block shapes: regions of flat blocks, dictionaries and repetitions.
     */
    static List<Page> pages(List<DataField> fields, List<? extends List<?>> rows)
    {
        Page all = BlockValues.toPage(StorageTypes.of(fields), rows);
        Random random = new Random(rows.size());
        List<Page> pages = new ArrayList<>();
        int offset = 0;
        while (offset < rows.size()) {
            int length = Math.min(rows.size() - offset, 1 + random.nextInt(1 + rows.size() / 4));
            Page region = all.getRegion(offset, length);
            if (IntStream.range(offset, offset + length).mapToObj(rows::get).distinct().count() == 1) {
                pages.add(repeat(region));
            }
            else {
                pages.add(random.nextBoolean() ? region : all.getPositions(IntStream.range(offset, offset + length).toArray(), 0, length));
            }
            offset += length;
        }
        return pages;
    }

    static List<DataFileMeta> liveFiles(OracleTable oracle)
    {
        Table table = oracle.open();
        return SnapshotFiles.liveEntries(table, table.snapshots().latest().orElseThrow(), _ -> true).stream().map(ManifestEntry::file).toList();
    }

    /**
     * Checks an append table's rows as Paimon reads them, and as the connector does.
     */
    static void assertRows(OracleTable oracle, List<? extends List<?>> expected)
    {
        Table table = oracle.open();
        List<DataField> fields = table.schema().fields();
        List<List<Object>> rows = new ArrayList<>();
        for (DataFileMeta file : liveFiles(oracle)) {
            PageReader reader = DataFiles.open(table.files(), BUCKET, LiveFile.of(file), FileRead.wholeFile(file, fields, TupleDomain.all()), new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics()));
            Pages.drain(reader, page -> rows.addAll(BlockValues.toRows(StorageTypes.of(fields), page)));
        }
        assertThat(oracle.read()).as("Paimon reads %s", oracle.name()).isEqualTo(TextRows.of(expected));
        assertThat(TextRows.of(rows)).as("the connector reads %s", oracle.name()).isEqualTo(TextRows.of(expected));
    }

    static List<String> namesOnDisk(OracleTable oracle)
            throws IOException
    {
        return oracle.open().location().storage().listFileNames(oracle.open().files().dataPaths().bucketDirectory(BUCKET));
    }

    private static Page repeat(Page page)
    {
        Block[] blocks = new Block[page.getChannelCount()];
        Arrays.setAll(blocks, channel -> RunLengthEncodedBlock.create(page.getBlock(channel).getRegion(0, 1), page.getPositionCount()));
        return new Page(blocks);
    }

    private static List<DataFileMeta> commit(Table table, RollingFileWriter writer, List<Page> pages)
    {
        pages.forEach(writer::write);
        List<DataFileMeta> files = writer.finish();
        BucketChange change = BucketChange.ofWrite(BUCKET, table.options().get(CoreOptions.BUCKET), FileChanges.adding(files));
        new Committer(table, CommitHooks.NONE).insert(table.snapshots().latest(), ImmutableList.of(change));
        return files;
    }
}
