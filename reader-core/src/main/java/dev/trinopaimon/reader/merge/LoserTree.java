package dev.trinopaimon.reader.merge;

import com.google.common.math.IntMath;
import dev.trinopaimon.reader.engine.KeyRecords;

import java.util.Arrays;
import java.util.List;

/**
 * Merges the keys of sorted runs, a stretch of keys at a time.
 * <p>
 * The runs are the leaves of a tournament. Each inner node remembers the loser of its match, so after the winner moves
 * only the matches on its way to the root are replayed. The best of the losers on that way is the runner-up, and every
 * key of the winner below the runner-up's has no other record: the winner passes them all in one scan of its prefixes.
 * So the cost follows the number of switches between runs, not the number of rows.
 * <p>
 * A run holds a key at most once, so all records of the smallest key are at the heads of the runs. A run whose page is
 * used up counts as infinitely large until that key is complete; then merging pauses, so that the output can finish
 * with the page before the run moves on.
 */
final class LoserTree
{
    private final RunCursor[] cursors;
    private final KeyOrder keyOrder;
    private final VersionOrder versionOrder;
    private final boolean exact;
    // The prefix at the head of each run, kept together for the matches. Empty runs pad it to a power of two.
    private final long[] heads;
    // Node n has the children 2n and 2n + 1; run r is the leaf heads.length + r
    private final int[] losers;
    private final KeyRecords records = new KeyRecords();

    LoserTree(List<RunCursor> cursors, KeyOrder keyOrder, VersionOrder versionOrder)
    {
        this.cursors = cursors.toArray(RunCursor[]::new);
        this.keyOrder = keyOrder;
        this.versionOrder = versionOrder;
        this.exact = keyOrder.exact();
        this.heads = new long[IntMath.ceilingPowerOfTwo(Math.max(2, cursors.size()))];
        this.losers = new int[heads.length];
        Arrays.fill(heads, Long.MAX_VALUE);
    }

    /**
     * Merges until a page is used up, and returns the number of superseded records.
     */
    int merge(MergeOutput output)
    {
        for (int run = 0; run < cursors.length; run++) {
            moveTo(run, cursors[run].position);
        }
        int supersededCount = 0;
        int winner = playAll(1);
        boolean pageDone = false;
        while (!pageDone) {
            RunCursor cursor = cursors[winner];
            int runnerUp = runnerUp(winner);
            int position = endOfUniqueKeys(cursor, runnerUp);
            if (position > cursor.position) {
                output.addUnique(winner, cursor.page, cursor.position, position);
                pageDone = moveTo(winner, position);
                // A winner that has only drawn level with the runner-up keeps its place
                if (pageDone || heads[winner] != heads[runnerUp] || !hasKey(runnerUp, cursor, position)) {
                    winner = replay(winner);
                    continue;
                }
            }

            long prefix = heads[winner];
            records.clear();
            do {
                RunCursor version = cursors[winner];
                records.add(winner, version.page, version.position);
                pageDone |= moveTo(winner, version.position + 1);
                winner = replay(winner);
            }
            while (heads[winner] == prefix && hasKey(winner, cursor, position));
            supersededCount += records.count() - 1;
            versionOrder.sort(records);
            output.addVersions(records);
        }
        return supersededCount;
    }

    boolean pageDone(int run)
    {
        return run >= cursors.length || cursors[run].pageDone();
    }

    private int runnerUp(int winner)
    {
        int node = (heads.length + winner) >> 1;
        int runnerUp = losers[node];
        for (node >>= 1; node > 0; node >>= 1) {
            runnerUp = better(losers[node], runnerUp);
        }
        return runnerUp;
    }

    private int endOfUniqueKeys(RunCursor cursor, int runnerUp)
    {
        if (pageDone(runnerUp)) {
            return cursor.end;
        }
        long limit = heads[runnerUp];
        long[] prefixes = cursor.prefixes;
        int end = cursor.end;
        int position = cursor.position;
        while (position < end && prefixes[position] < limit) {
            position++;
        }
        if (!exact) {
            RunCursor rival = cursors[runnerUp];
            while (position < end && prefixes[position] == limit && keyOrder.breakTie(cursor.keys, position, rival.keys, rival.position) < 0) {
                position++;
            }
        }
        return position;
    }

    /**
     * Whether a run whose head has the prefix of a key has that key.
     */
    private boolean hasKey(int run, RunCursor owner, int position)
    {
        return !pageDone(run) && (exact || keyOrder.breakTie(cursors[run].keys, cursors[run].position, owner.keys, position) == 0);
    }

    /**
     * Returns whether that uses up the page.
     */
    private boolean moveTo(int run, int position)
    {
        RunCursor cursor = cursors[run];
        cursor.position = position;
        boolean pageDone = position == cursor.end;
        heads[run] = pageDone ? Long.MAX_VALUE : cursor.prefixes[position];
        return pageDone;
    }

    private int playAll(int node)
    {
        if (node >= heads.length) {
            return node - heads.length;
        }
        return play(node, playAll(2 * node), playAll(2 * node + 1));
    }

    private int replay(int run)
    {
        int winner = run;
        for (int node = (heads.length + run) >> 1; node > 0; node >>= 1) {
            winner = play(node, losers[node], winner);
        }
        return winner;
    }

    private int play(int node, int first, int second)
    {
        int winner = better(first, second);
        losers[node] = first ^ second ^ winner;
        return winner;
    }

    /**
     * Which run wins is as good as random, so this computes it rather than branching on it. Of equal keys the earlier
     * run wins: runs come oldest first, so the records mostly arrive in version order.
     */
    private int better(int first, int second)
    {
        long firstHead = heads[first];
        long secondHead = heads[second];
        long different = firstHead ^ secondHead;
        if (exact ? (different | (firstHead ^ Long.MAX_VALUE)) == 0 : different == 0) {
            return breakTie(first, second);
        }
        // The sign bit of each is the answer; the first corrects the subtraction for overflow
        long difference = firstHead - secondHead;
        long smaller = difference ^ (different & (difference ^ firstHead));
        long equalAndEarlier = (different - 1) & ~different & (first - second);
        return second ^ ((first ^ second) & (int) ((smaller | equalAndEarlier) >> 63));
    }

    private int breakTie(int first, int second)
    {
        if (pageDone(first) || pageDone(second)) {
            return pageDone(first) ? second : first;
        }
        int order = keyOrder.breakTie(cursors[first].keys, cursors[first].position, cursors[second].keys, cursors[second].position);
        if (order == 0) {
            return Math.min(first, second);
        }
        return order < 0 ? first : second;
    }
}
