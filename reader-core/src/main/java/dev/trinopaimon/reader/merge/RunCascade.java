package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.reader.engine.KeyRecords;
import io.airlift.slice.SizeOf;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

import static io.airlift.slice.SizeOf.sizeOf;
import static java.util.Comparator.comparingLong;

/**
 * Finds the records that share a key for a query, which needs no key order, with a few tight loops per page.
 * <p>
 * It takes a window at a time: all keys up to the smallest last key of the runs' pages. From the newest run to the
 * oldest, each run's keys are merged into the union of the newer ones, and a record whose key is there already is
 * linked to that newer record. Unlike a {@link LoserTree} this has no branch that depends on which run comes next, but
 * it passes a key once for every older run, so it declines the windows of many runs of similar size.
 * <p>
 * Where many keys have the same prefix, as those of one tenant do, a window ends with them, and gets prefixes of its own that
 * begin where its keys differ.
 */
final class RunCascade
{
    private static final int NONE = -1;
    private static final int MAX_STEPS_PER_RECORD = 6;
    private static final int MIN_WINDOW_OF_TIES = 128;
    private static final int MIN_TIES = 32;

    private final List<RunCursor> cursors;
    private final KeyOrder keyOrder;
    private final VersionOrder versionOrder;
    private final LiveRowsOutput output;
    private final boolean exact;
    private final KeyRecords versions = new KeyRecords();

    // Oldest first
    private Stretch[] window = new Stretch[0];
    // By record: its place in the window, and the next newer record of its key
    private int[] stretches = new int[0];
    private int[] newer = new int[0];
    private Optional<Ties> ties = Optional.empty();
    private final long[][] windowPrefixes;
    private Union union = new Union(0);
    private Union spare = new Union(0);

    /**
     * The positions of a run's page that are in the window. The window numbers its records {@code base + position}.
     */
    private record Stretch(int run, RunCursor cursor, int from, int to, int base, long[] prefixes)
    {
        int size()
        {
            return to - from;
        }
    }

    /**
     * Keys of one page that have the same prefix. The window ends with the last of them.
     */
    private record Ties(RunCursor cursor, int first, int last, KeyOrder.Difference difference) {}

    /**
     * Distinct keys in ascending order, each with its oldest record so far.
     */
    private static final class Union
    {
        private final long[] prefixes;
        private final int[] records;
        private int size;

        Union(int capacity)
        {
            this.prefixes = new long[capacity];
            this.records = new int[capacity];
        }

        long retainedSizeInBytes()
        {
            return sizeOf(prefixes) + sizeOf(records);
        }
    }

    RunCascade(List<RunCursor> cursors, KeyOrder keyOrder, VersionOrder versionOrder, LiveRowsOutput output)
    {
        this.cursors = ImmutableList.copyOf(cursors);
        this.keyOrder = keyOrder;
        this.versionOrder = versionOrder;
        this.output = output;
        this.exact = keyOrder.exact();
        this.windowPrefixes = new long[cursors.size()][0];
    }

    /**
     * Merges until a page is used up and returns the number of superseded records, or declines and moves no run.
     */
    OptionalInt merge()
    {
        window = cutWindow();
        int recordCount = 0;
        long steps = 0;
        for (int index = 0; index < window.length; index++) {
            recordCount += window[index].size();
            steps += (long) index * window[index].size();
        }
        if (steps > (long) MAX_STEPS_PER_RECORD * recordCount) {
            return OptionalInt.empty();
        }

        for (Stretch stretch : window) {
            output.addUnique(stretch.run(), stretch.cursor().page, stretch.from(), stretch.to());
            stretch.cursor().position = stretch.to();
        }
        if (window.length == 1) {
            return OptionalInt.of(0);
        }

        prepare(recordCount);
        for (int index = window.length - 1; index > 0; index--) {
            addToUnion(window[index]);
        }
        int keyCount = union.size + window[0].size() - linkOldest(window[0]);
        if (output.keepsNewest() && isInVersionOrder()) {
            for (Stretch stretch : window) {
                output.supersede(stretch.run(), stretch.from(), stretch.to(), newer, stretch.base());
            }
        }
        else {
            addVersions();
        }
        return OptionalInt.of(recordCount - keyCount);
    }

    long retainedSizeInBytes()
    {
        return Arrays.stream(windowPrefixes).mapToLong(SizeOf::sizeOf).sum() + sizeOf(stretches) + sizeOf(newer) + union.retainedSizeInBytes() + spare.retainedSizeInBytes();
    }

    private Stretch[] cutWindow()
    {
        List<Integer> runs = new ArrayList<>(cursors.size());
        for (int run = 0; run < cursors.size(); run++) {
            if (!cursors.get(run).pageDone()) {
                runs.add(run);
            }
        }
        runs.sort(comparingLong(run -> cursors.get(run).page.origin().maxSequenceNumber()));
        RunCursor shortest = cursors.get(runs.getFirst());
        for (int run : runs) {
            RunCursor cursor = cursors.get(run);
            if (compare(cursor, cursor.end - 1, shortest, shortest.end - 1) < 0) {
                shortest = cursor;
            }
        }

        ties = exact || keyOrder.nullable() ? Optional.empty() : findTies(shortest);
        int last = ties.map(Ties::last).orElse(shortest.end - 1);

        List<Stretch> cut = new ArrayList<>(runs.size());
        int recordCount = 0;
        for (int run : runs) {
            RunCursor cursor = cursors.get(run);
            int to = cursor == shortest ? last + 1 : firstAbove(cursor, shortest, last);
            if (to > cursor.position) {
                cut.add(new Stretch(run, cursor, cursor.position, to, recordCount - cursor.position, ties.isPresent() ? prefixesPast(ties.orElseThrow(), run, to) : cursor.prefixes));
                recordCount += to - cursor.position;
            }
        }
        return cut.toArray(Stretch[]::new);
    }

    /**
     * Looks a little ahead, so that a window is not spent on the last few keys of a tenant.
     */
    private Optional<Ties> findTies(RunCursor cursor)
    {
        int first = Math.min(cursor.position + MIN_WINDOW_OF_TIES, cursor.end - 1);
        int last = first;
        while (first > cursor.position && cursor.prefixes[first - 1] == cursor.prefixes[last]) {
            first--;
        }
        while (last + 1 < cursor.end && cursor.prefixes[last + 1] == cursor.prefixes[first]) {
            last++;
        }
        return last - first < MIN_TIES ? Optional.empty() : Optional.of(new Ties(cursor, first, last, keyOrder.difference(cursor.keys, first, last)));
    }

    /**
     * Keys before the first of the ties get the smallest prefix, and so are compared by their columns.
     */
    private long[] prefixesPast(Ties tied, int run, int to)
    {
        RunCursor cursor = cursors.get(run);
        if (windowPrefixes[run].length < to) {
            windowPrefixes[run] = new long[cursor.end];
        }
        long[] prefixes = windowPrefixes[run];
        keyOrder.prefixesFrom(tied.difference(), cursor.keys, cursor.position, to, prefixes);
        for (int position = cursor.position; position < to && compare(cursor, position, tied.cursor(), tied.first()) < 0; position++) {
            prefixes[position] = Long.MIN_VALUE;
        }
        return prefixes;
    }

    private int firstAbove(RunCursor cursor, RunCursor owner, int position)
    {
        int from = cursor.position;
        int to = cursor.end;
        while (from < to) {
            int middle = (from + to) >>> 1;
            if (compare(cursor, middle, owner, position) <= 0) {
                from = middle + 1;
            }
            else {
                to = middle;
            }
        }
        return from;
    }

    private void prepare(int recordCount)
    {
        if (newer.length < recordCount) {
            newer = new int[recordCount + recordCount / 4];
            stretches = new int[newer.length];
        }
        int unionSize = recordCount - window[0].size();
        if (union.records.length < unionSize) {
            union = new Union(unionSize + unionSize / 4);
            spare = new Union(union.records.length);
        }
        union.size = 0;
        Arrays.fill(newer, 0, recordCount, NONE);
        for (int index = 0; index < window.length; index++) {
            Stretch stretch = window[index];
            Arrays.fill(stretches, stretch.base() + stretch.from(), stretch.base() + stretch.to(), index);
        }
    }

    private void addToUnion(Stretch stretch)
    {
        long[] prefixes = stretch.prefixes();
        long[] newerPrefixes = union.prefixes;
        int[] newerRecords = union.records;
        long[] mergedPrefixes = spare.prefixes;
        int[] mergedRecords = spare.records;
        int[] links = newer;
        int base = stretch.base();
        int end = stretch.to();
        int newerEnd = union.size;

        int position = stretch.from();
        int index = 0;
        int size = 0;
        while (position < end && index < newerEnd) {
            long prefix = prefixes[position];
            long newerPrefix = newerPrefixes[index];
            int record = base + position;
            int newerRecord = newerRecords[index];
            // Masks, since which comes first is as good as random
            int ownFirst = belowMask(prefix, newerPrefix);
            int newerFirst = belowMask(newerPrefix, prefix);
            if (!exact && prefix == newerPrefix) {
                int order = breakTie(stretch, position, newerRecord);
                ownFirst = order < 0 ? -1 : 0;
                newerFirst = order > 0 ? -1 : 0;
            }
            links[record] = newerRecord | ownFirst | newerFirst;
            mergedPrefixes[size] = prefix ^ ((prefix ^ newerPrefix) & newerFirst);
            mergedRecords[size] = record ^ ((record ^ newerRecord) & newerFirst);
            size++;
            position += 1 + newerFirst;
            index += 1 + ownFirst;
        }
        for (; position < end; position++) {
            mergedPrefixes[size] = prefixes[position];
            mergedRecords[size++] = base + position;
        }
        System.arraycopy(newerPrefixes, index, mergedPrefixes, size, newerEnd - index);
        System.arraycopy(newerRecords, index, mergedRecords, size, newerEnd - index);

        Union merged = spare;
        merged.size = size + newerEnd - index;
        spare = union;
        union = merged;
    }

    /**
     * The oldest run is mostly the largest, and no later step needs its other keys. Returns the number of links.
     */
    private int linkOldest(Stretch stretch)
    {
        long[] prefixes = stretch.prefixes();
        long[] newerPrefixes = union.prefixes;
        int[] records = union.records;
        int end = stretch.to();
        int position = stretch.from();
        int linkCount = 0;
        for (int index = 0; index < union.size; index++) {
            long prefix = newerPrefixes[index];
            while (position < end && prefixes[position] < prefix) {
                position++;
            }
            int order = -1;
            while (order < 0 && position < end && prefixes[position] == prefix) {
                order = exact ? 0 : breakTie(stretch, position, records[index]);
                if (order == 0) {
                    newer[stretch.base() + position] = records[index];
                    records[index] = stretch.base() + position;
                    linkCount++;
                }
                if (order <= 0) {
                    position++;
                }
            }
        }
        return linkCount;
    }

    private void addVersions()
    {
        boolean sorted = isInVersionOrder();
        for (int index = 0; index < union.size; index++) {
            int oldest = union.records[index];
            if (newer[oldest] == NONE) {
                continue;
            }
            versions.clear();
            for (int record = oldest; record != NONE; record = newer[record]) {
                Stretch stretch = window[stretches[record]];
                versions.add(stretch.run(), stretch.cursor().page, record - stretch.base());
            }
            if (!sorted) {
                versionOrder.sort(versions);
            }
            output.addVersions(versions);
        }
    }

    private boolean isInVersionOrder()
    {
        for (int index = 1; index < window.length; index++) {
            if (!versionOrder.allOlder(window[index - 1].cursor().page, window[index].cursor().page)) {
                return false;
            }
        }
        return true;
    }

    private int compare(RunCursor left, int leftPosition, RunCursor right, int rightPosition)
    {
        int order = Long.compare(left.prefixes[leftPosition], right.prefixes[rightPosition]);
        return order != 0 ? order : keyOrder.breakTie(left.keys, leftPosition, right.keys, rightPosition);
    }

    private int breakTie(Stretch stretch, int position, int record)
    {
        Stretch other = window[stretches[record]];
        if (ties.isPresent()) {
            return keyOrder.compare(stretch.cursor().keys, position, other.cursor().keys, record - other.base());
        }
        return keyOrder.breakTie(stretch.cursor().keys, position, other.cursor().keys, record - other.base());
    }

    /**
     * All ones if the left is smaller: the sign of the difference, corrected for overflow.
     */
    private static int belowMask(long left, long right)
    {
        long difference = left - right;
        return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >> (Long.SIZE - 1));
    }
}
