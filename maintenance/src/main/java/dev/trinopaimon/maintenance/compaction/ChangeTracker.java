package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.engine.RecordPage;
import dev.trinopaimon.reader.merge.LoneRecordFolder;
import dev.trinopaimon.reader.merge.MergeLayout;
import dev.trinopaimon.reader.merge.MergeOutput;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.merge.SortedRecordsOutput;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.TinyintType;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * The output of a merge that has to know each key's previous record: the one that streaming readers, and the readers of
 * a deletion-vector or first-row table, have seen so far. It writes the merged records, the changelog from previous to
 * merged, and deletions of the deeper records that are now replaced.
 * <p>
 * A key's previous record is that of its lowest level above 0. For the changelog of a full compaction it is that of the
 * top level. Keys that only deeper files hold are passed over, so little more than their key columns is decoded.
 */
final class ChangeTracker
        implements MergeOutput
{
    private static final int NONE = -1;

    private final Rewrite rewrite;
    private final TaskOutput output;
    private final int outputLevel;
    private final int firstSeenLevel;
    private final boolean dropRetractions;
    private final boolean firstRow;
    private final int fieldCount;
    private final Map<String, LiveFile> filesWithVectors;
    private final SortedRecordsOutput merged;
    private final LoneRecordFolder folder;
    private final boolean foldsAllLevels;
    private final SortedRecordsOutput previous;
    private final ChangelogBatch changes;

    ChangeTracker(MergeLayout layout, CompactionTask task, Rewrite rewrite, TaskOutput output)
    {
        TableSemantics table = layout.table().semantics();
        this.rewrite = rewrite;
        this.output = output;
        this.outputLevel = task.outputLevel();
        this.firstSeenLevel = rewrite.writesChangelog() && table.changelog() == ChangelogProducer.FULL_COMPACTION ? outputLevel : 1;
        this.dropRetractions = task.dropRetractions();
        this.firstRow = table.engine().keepsFirstRecord();
        this.fieldCount = table.schema().fields().size();
        this.filesWithVectors = marksDeletions(table, rewrite) ? Maps.uniqueIndex(rewrite.deeper(), file -> file.meta().fileName()) : ImmutableMap.of();
        this.merged = new SortedRecordsOutput(layout, false);
        this.folder = new LoneRecordFolder(table, merged);
        // A file that was moved to the top level without a rewrite has records that never met the engine. Paimon folds them here.
        this.foldsAllLevels = rewrite.writesChangelog() && table.changelog() == ChangelogProducer.LOOKUP;
        this.previous = new SortedRecordsOutput(layout, false);
        this.changes = new ChangelogBatch(table);
    }

    /**
     * A merger that reads the table's fields and then, if rows are to be deleted, their positions.
     */
    static Merger merger(TableFiles table, Rewrite rewrite)
    {
        List<DataField> fields = table.schema().fields();
        if (!marksDeletions(table.semantics(), rewrite)) {
            return new Merger(table, fields);
        }
        return new Merger(table, ImmutableList.<DataField>builder().addAll(fields).add(SystemFields.ROW_POSITION).build(), _ -> MergeEngines.create(table.semantics(), fields));
    }

    @Override
    public void addUnique(int run, RecordPage page, int from, int to)
    {
        int level = page.origin().level();
        if (level > outputLevel) {
            return;
        }
        int first = merged.size();
        (level == 0 || foldsAllLevels ? folder : merged).addUnique(run, page, from, to);
        if (rewrite.writesChangelog() && level < firstSeenLevel) {
            for (int row = first; row < merged.size(); row++) {
                changes.add(ChangelogBatch.NO_ROW, row);
            }
        }
    }

    @Override
    public void addVersions(KeyRecords records)
    {
        int newestLevel = Integer.MAX_VALUE;
        int seen = NONE;
        for (int index = 0; index < records.count(); index++) {
            int level = level(records, index);
            newestLevel = Math.min(newestLevel, level);
            if (level >= firstSeenLevel && (seen == NONE || level < level(records, seen))) {
                seen = index;
            }
        }
        if (newestLevel > outputLevel) {
            return;
        }
        deleteDeeperRecords(records);
        if (newestLevel >= firstSeenLevel || (firstRow && seen != NONE)) {
            // The key does not change
            addUnique(records.run(seen), records.page(seen), records.position(seen), records.position(seen) + 1);
            return;
        }

        int before = ChangelogBatch.NO_ROW;
        if (rewrite.writesChangelog() && seen != NONE && !records.isRetraction(seen)) {
            before = previous.size();
            previous.addUnique(records.run(seen), records.page(seen), records.position(seen), records.position(seen) + 1);
        }
        int after = merged.size();
        merged.addVersions(records);
        if (rewrite.writesChangelog()) {
            changes.add(before, merged.size() > after ? after : ChangelogBatch.NO_ROW);
        }
    }

    @Override
    public void drain(IntPredicate pageDone, Consumer<SourcePage> pages)
    {
        Optional<SourcePage> after = take(merged);
        changes.drain(take(previous), after).ifPresent(output::writeChangelog);
        if (rewrite.writesData()) {
            after.map(SourcePage::getPage).map(page -> dropRetractions ? withoutRetractions(page) : page).ifPresent(output::writeData);
        }
    }

    private void deleteDeeperRecords(KeyRecords records)
    {
        if (filesWithVectors.isEmpty()) {
            return;
        }
        for (int index = 0; index < records.count(); index++) {
            RecordPage page = records.page(index);
            if (page.origin().level() > outputLevel) {
                LiveFile file = filesWithVectors.get(page.origin().file().orElseThrow().fileName());
                output.vectorOf(file).delete(BigintType.BIGINT.getLong(page.block(fieldCount), records.position(index)));
            }
        }
    }

    /**
     * Returns the records collected so far, without their positions.
     */
    private Optional<SourcePage> take(SortedRecordsOutput records)
    {
        List<SourcePage> pages = new ArrayList<>(1);
        records.drain(_ -> true, pages::add);
        return pages.stream().findFirst().map(page -> {
            int skipped = page.getChannelCount() - fieldCount - 2;
            return new LazyPage(page.getPositionCount(), fieldCount + 2, channel -> page.getBlock(channel < fieldCount ? channel : channel + skipped));
        });
    }

    private static Page withoutRetractions(Page records)
    {
        Block kinds = records.getBlock(records.getChannelCount() - 1);
        int[] kept = new int[records.getPositionCount()];
        int count = 0;
        for (int position = 0; position < kept.length; position++) {
            if (!RowKind.isRetraction(TinyintType.TINYINT.getByte(kinds, position))) {
                kept[count++] = position;
            }
        }
        return count == kept.length ? records : records.copyPositions(kept, 0, count);
    }

    private static int level(KeyRecords records, int index)
    {
        return records.page(index).origin().level();
    }

    private static boolean marksDeletions(TableSemantics table, Rewrite rewrite)
    {
        return !rewrite.deeper().isEmpty() && table.hasDeletionVectors();
    }
}
