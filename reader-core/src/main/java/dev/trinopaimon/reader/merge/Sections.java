package dev.trinopaimon.reader.merge;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.store.StoredKeys;
import dev.trinopaimon.format.store.TableFiles;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

import static java.util.Comparator.comparing;

/**
 * Groups the files of a bucket by their key ranges.
 */
public final class Sections
{
    private Sections() {}

    /**
     * Returns groups in key order that share no key with each other. A file alone in its section needs no merge.
     */
    public static List<List<LiveFile>> of(TableFiles table, List<LiveFile> files)
    {
        RowCodec keys = table.semantics().keyCodec();
        List<List<LiveFile>> sections = new ArrayList<>();
        BinaryRow reach = BinaryRow.EMPTY;
        for (LiveFile file : byMinKey(table, files)) {
            if (sections.isEmpty() || keys.compare(file.meta().minKey(), reach) > 0) {
                sections.add(new ArrayList<>());
                reach = file.meta().maxKey();
            }
            sections.getLast().add(file);
            reach = Comparators.max(reach, file.meta().maxKey(), keys);
        }
        return sections;
    }

    /**
     * Returns the fewest lists of files with ascending, disjoint key ranges.
     */
    public static List<List<LiveFile>> runs(TableFiles table, List<LiveFile> files)
    {
        RowCodec keys = table.semantics().keyCodec();
        List<List<LiveFile>> runs = new ArrayList<>();
        Queue<List<LiveFile>> byReach = new PriorityQueue<>(comparing(run -> run.getLast().meta().maxKey(), keys));
        for (LiveFile file : byMinKey(table, files)) {
            List<LiveFile> run;
            if (!byReach.isEmpty() && keys.compare(byReach.element().getLast().meta().maxKey(), file.meta().minKey()) < 0) {
                run = byReach.remove();
            }
            else {
                run = new ArrayList<>();
                runs.add(run);
            }
            run.add(file);
            byReach.add(run);
        }
        return runs;
    }

    public static boolean overlap(RowCodec keys, DataFileMeta left, DataFileMeta right)
    {
        return overlap(keys, left, right.minKey(), right.maxKey());
    }

    public static boolean overlap(RowCodec keys, DataFileMeta file, BinaryRow firstKey, BinaryRow lastKey)
    {
        return keys.compare(file.minKey(), lastKey) <= 0 && keys.compare(firstKey, file.maxKey()) <= 0;
    }

    private static List<LiveFile> byMinKey(TableFiles table, List<LiveFile> files)
    {
        StoredKeys stored = table.keys();
        files.forEach(file -> stored.checkComparable(file.meta()));
        return ImmutableList.sortedCopyOf(comparing(file -> file.meta().minKey(), table.semantics().keyCodec()), files);
    }
}
