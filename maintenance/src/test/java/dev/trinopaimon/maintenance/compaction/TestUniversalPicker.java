package dev.trinopaimon.maintenance.compaction;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.maintenance.compaction.UniversalPicker.Pick;
import dev.trinopaimon.maintenance.compaction.UniversalPicker.Run;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;

import static org.assertj.core.api.Assertions.assertThat;

final class TestUniversalPicker
{
    private static final int TOP = 5;
    private static final UniversalPicker DEFAULTS = picker(ImmutableMap.of());

    // Runs are level:size, newest first; a pick is "count>level"
    private record Case(String name, String runs, String expected) {}

    @Test
    void testPick()
    {
        assertPicks(runs -> DEFAULTS.pick(runs, TOP), ImmutableList.of(
                new Case("empty bucket", "", "none"),
                new Case("below the trigger", "0:10 0:10 0:10 5:1", "none"),
                new Case("amplification takes all", "0:1 0:10 3:50 4:140 5:100", "5>5"),
                new Case("amplification at the limit", "0:1 0:10 3:50 4:139 5:100", "none"),
                new Case("similar sizes", "0:10 0:10 0:10 0:10 5:1000", "4>4"),
                new Case("the running total grows", "0:10 0:10 2:20 3:40 5:1000", "4>4"),
                new Case("one percent larger is similar", "0:100 2:101 3:500 4:1000 5:9000", "2>2"),
                new Case("two percent larger is not", "0:100 2:102 3:500 4:1000 5:9000", "none"),
                new Case("all runs go to the top", "0:10 0:10 0:10 0:10 3:40", "5>5"),
                new Case("too many runs", "0:1 0:10 2:100 3:1000 4:10000 5:100000", "2>1"),
                new Case("level 0 is never left", "0:1 0:1 0:500 0:5000 5:100000", "4>4"),
                new Case("level 1 is never left", "0:1 0:1 1:500 3:5000 5:100000", "3>2"),
                new Case("huge sizes do not overflow", "0:1 0:1 0:1 0:1 5:4000000000000000000", "4>4")));
    }

    @Test
    void testPickLevel0()
    {
        assertPicks(runs -> DEFAULTS.pickLevel0(runs, TOP), ImmutableList.of(
                new Case("empty bucket", "", "none"),
                new Case("nothing on level 0", "4:1 5:1", "none"),
                new Case("first write", "0:1", "1>5"),
                new Case("a small write leaves the base alone", "0:1 5:1000", "1>4"),
                new Case("a large write takes the base", "0:1000 5:1000", "2>5"),
                new Case("all of level 0", "0:1 0:100 3:1000 5:10000", "2>2"),
                new Case("no free level", "0:1 1:10 2:100 5:1000", "2>1")));
    }

    @Test
    void testOptions()
    {
        assertThat(pick("0:1 5:1", "num-sorted-run.compaction-trigger", "2")).isEqualTo("2>5");
        assertThat(pick("0:1 2:5 3:20 4:50 5:100", "compaction.max-size-amplification-percent", "50")).isEqualTo("5>5");
        assertThat(pick("0:10 2:15 3:200 4:500 5:1000", "compaction.size-ratio", "50")).isEqualTo("2>2");
        assertThat(pick("0:1 5:98", "compaction.total-size-threshold", "100 b")).isEqualTo("2>5");
        assertThat(pick("0:1 5:99", "compaction.total-size-threshold", "100 b")).isEqualTo("none");
        assertThat(pick("0:1 4:100 5:1000", "compaction.incremental-size-threshold", "100 b")).isEqualTo("3>5");
        assertThat(pick("0:1 4:99 5:1000", "compaction.incremental-size-threshold", "100 b")).isEqualTo("none");
    }

    @Test
    void testSteadyWritesKeepFewRunsAndRewriteLittle()
    {
        Random random = new Random(1);
        List<Run> runs = new ArrayList<>();
        long written = 0;
        long rewritten = 0;
        for (int write = 0; write < 1000; write++) {
            runs.addFirst(new Run(0, random.nextInt(50, 150)));
            written += runs.getFirst().size();
            Optional<Pick> pick = DEFAULTS.pick(runs, TOP);
            if (pick.isPresent()) {
                List<Run> taken = runs.subList(0, pick.orElseThrow().runCount());
                long size = taken.stream().mapToLong(Run::size).sum();
                taken.clear();
                runs.addFirst(new Run(pick.orElseThrow().outputLevel(), size));
                rewritten += size;
            }
            assertThat(runs).hasSizeLessThanOrEqualTo(DEFAULTS.trigger());
            assertThat(runs.stream().map(Run::level).filter(level -> level > 0)).isSorted().doesNotHaveDuplicates();
        }
        assertThat(rewritten).isLessThan(15 * written);
    }

    private static void assertPicks(Function<List<Run>, Optional<Pick>> picker, List<Case> cases)
    {
        for (Case testCase : cases) {
            assertThat(format(picker.apply(parse(testCase.runs())))).as(testCase.name()).isEqualTo(testCase.expected());
        }
    }

    private static String pick(String runs, String option, String value)
    {
        return format(picker(ImmutableMap.of(option, value)).pick(parse(runs), TOP));
    }

    private static UniversalPicker picker(Map<String, String> options)
    {
        return UniversalPicker.of(new TableOptions("test.picker", options));
    }

    private static List<Run> parse(String runs)
    {
        return Splitter.on(' ').omitEmptyStrings().splitToStream(runs)
                .map(run -> new Run(Integer.parseInt(run.substring(0, 1)), Long.parseLong(run.substring(2))))
                .toList();
    }

    private static String format(Optional<Pick> pick)
    {
        return pick.map(value -> value.runCount() + ">" + value.outputLevel()).orElse("none");
    }
}
