package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableKind;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.manifest.ManifestEntry;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.TableState;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.BigintType;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Makes inserted rows newer than those that other commits put into their bucket first. Racing writers start from the same
 * sequence number, and readers go by the number, not by the order of commits.
 * <p>
 * An instance serves all attempts of a commit. A retry builds on the copies and comparisons of the attempt before, or it
 * would take as long, and lose to a busy table again.
 */
final class Renumbering
{
    private final Table table;
    private final RunCopier copier;
    private final Map<List<DataFileMeta>, List<DataFileMeta>> copies = new HashMap<>();
    private final SetMultimap<List<DataFileMeta>, String> comparedRivals = HashMultimap.create();

    Renumbering(Table table, RunCopier copier)
    {
        this.table = table;
        this.copier = copier;
    }

    BucketEdit apply(BucketEdit edit, TableState latest)
    {
        List<DataFileMeta> written = edit.files().added();
        if (written.isEmpty() || table.kind() == TableKind.UNAWARE_APPEND || edit.bucket().bucket() == CoreOptions.POSTPONE_BUCKET) {
            return edit;
        }
        List<DataFileMeta> files = copies.getOrDefault(written, written);
        long first = files.stream().mapToLong(DataFileMeta::minSequenceNumber).min().orElseThrow();
        List<ManifestEntry> rivals = latest.entries(edit.bucket()).stream().filter(entry -> entry.file().maxSequenceNumber() >= first).collect(toImmutableList());
        if (rivals.isEmpty()) {
            return withAdded(edit, files);
        }

        long shift = rivals.stream().mapToLong(entry -> entry.file().maxSequenceNumber()).max().orElseThrow() + 1 - first;
        if (!table.schema().hasPrimaryKey()) {
            // The numbers of an append file are only in its manifest entry
            return withAdded(edit, Lists.transform(files, file -> shifted(file, shift)));
        }
        List<ManifestEntry> unseen = rivals.stream().filter(rival -> !comparedRivals.containsEntry(written, rival.file().fileName())).collect(toImmutableList());
        if (SharedKeys.exist(table, edit.addedEntries(), unseen, ImmutableList.of())) {
            copies.put(written, copier.copyData(edit.bucket(), files, edit.bucket(), page -> shifted(page, shift)));
        }
        comparedRivals.putAll(written, Lists.transform(unseen, rival -> rival.file().fileName()));
        return withAdded(edit, copies.getOrDefault(written, written));
    }

    private Page shifted(Page records, long shift)
    {
        int channel = table.schema().fields().size();
        long[] numbers = new long[records.getPositionCount()];
        Arrays.setAll(numbers, position -> BigintType.BIGINT.getLong(records.getBlock(channel), position) + shift);
        Block[] blocks = new Block[records.getChannelCount()];
        Arrays.setAll(blocks, records::getBlock);
        blocks[channel] = Blocks.ofLongs(numbers);
        return new Page(numbers.length, blocks);
    }

    private static DataFileMeta shifted(DataFileMeta file, long shift)
    {
        return new DataFileMeta(
                file.fileName(),
                file.fileSize(),
                file.rowCount(),
                file.minKey(),
                file.maxKey(),
                file.keyStats(),
                file.valueStats(),
                file.minSequenceNumber() + shift,
                file.maxSequenceNumber() + shift,
                file.schemaId(),
                file.level(),
                file.extraFiles(),
                file.creationTime(),
                file.deleteRowCount(),
                file.embeddedIndex(),
                file.fileSource(),
                file.valueStatsColumns(),
                file.externalPath(),
                file.firstRowId(),
                file.writeColumns());
    }

    private static BucketEdit withAdded(BucketEdit edit, List<DataFileMeta> added)
    {
        return edit.withFiles(new FileChanges(added, edit.files().removed(), edit.files().changelog(), edit.files().indexFiles()));
    }
}
