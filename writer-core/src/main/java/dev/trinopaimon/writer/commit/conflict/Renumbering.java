package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.FileCopier;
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
 * Gives inserted records higher sequence numbers than those that other commits put into their bucket first. Concurrent
 * writers start from the same number, and readers order the records of a key by that number, not by the order of commits.
 * <p>
 * An append file has its numbers only in its manifest entry. A primary-key file stores them with its records, so it has to
 * be copied, which is needed only if it shares a key with a file of another commit.
 * <p>
 * One instance serves all attempts of a commit, and remembers its copies and comparisons. A retry that repeated them would
 * be as slow as the first attempt, and lose the race on a busy table again.
 */
final class Renumbering
{
    private final TableFiles table;
    private final FileCopier copier;
    private final CommitBudget budget;
    private final long writtenBytes;
    private final Map<List<DataFileMeta>, List<DataFileMeta>> copies = new HashMap<>();
    private final SetMultimap<List<DataFileMeta>, String> comparedRivals = HashMultimap.create();

    Renumbering(TableFiles table, List<BucketEdit> edits, FileCopier copier, CommitBudget budget)
    {
        this.table = table;
        this.copier = copier;
        this.budget = budget;
        this.writtenBytes = edits.stream().flatMap(edit -> edit.files().added().stream()).mapToLong(DataFileMeta::fileSize).sum();
    }

    BucketEdit apply(BucketEdit edit, TableState latest)
    {
        List<DataFileMeta> written = edit.files().added();
        if (written.isEmpty() || !table.semantics().layout().hasBuckets() || edit.bucket().isPostponed()) {
            return edit;
        }
        List<DataFileMeta> files = copies.getOrDefault(written, written);
        long first = files.stream().mapToLong(DataFileMeta::minSequenceNumber).min().orElseThrow();
        List<ManifestEntry> rivals = latest.entries(edit.bucket()).stream().filter(entry -> entry.file().maxSequenceNumber() >= first).collect(toImmutableList());
        if (rivals.isEmpty()) {
            return edit.withAdded(files);
        }

        long shift = rivals.stream().mapToLong(entry -> entry.file().maxSequenceNumber()).max().orElseThrow() + 1 - first;
        if (!table.semantics().isKeyed()) {
            return edit.withAdded(Lists.transform(files, file -> file.withSequenceNumbers(file.minSequenceNumber() + shift, file.maxSequenceNumber() + shift)));
        }
        List<ManifestEntry> unseen = rivals.stream().filter(rival -> !comparedRivals.containsEntry(written, rival.file().fileName())).collect(toImmutableList());
        if (needsCopy(new SharedKeys(table, edit.addedEntries(), unseen, ImmutableList.of(), budget.readContext()))) {
            copies.put(written, copier.copyData(edit.bucket(), files, edit.bucket(), page -> shifted(page, shift)));
        }
        comparedRivals.putAll(written, Lists.transform(unseen, rival -> rival.file().fileName()));
        return edit.withAdded(copies.getOrDefault(written, written));
    }

    private boolean needsCopy(SharedKeys keys)
    {
        if (keys.bytesToCompare() == 0) {
            return false;
        }
        // A copy is right whether or not keys are shared, so a small write skips a comparison that would exceed the budget
        boolean skipsComparison = writtenBytes <= CommitBudget.MAX_BYTES && !budget.allows(writtenBytes + keys.bytesToCompare());
        return skipsComparison || keys.exist();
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
}
