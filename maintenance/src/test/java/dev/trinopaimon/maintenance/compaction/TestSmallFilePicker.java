package dev.trinopaimon.maintenance.compaction;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.DeletionFile;
import dev.trinopaimon.format.model.DeletionVectorMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.row.BinaryRow;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

import static dev.trinopaimon.maintenance.compaction.Strategy.FULL;
import static dev.trinopaimon.maintenance.compaction.Strategy.MINOR;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

final class TestSmallFilePicker
{
    private static final long MEGABYTE = 1 << 20;

    @Test
    void testPick()
    {
        // Files are megabytes, oldest first, with "/n" if n of their 100 rows are deleted; a group lists their places
        record Case(String name, boolean ordered, Strategy strategy, String files, String expected) {}

        List<Case> cases = ImmutableList.of(
                new Case("too few", false, MINOR, "1 1 1 1", ""),
                new Case("enough", false, MINOR, "1 1 1 1 1", "01234"),
                new Case("large files stay", false, MINOR, "1 1 70 1 1 1", "01345"),
                new Case("order allows only neighbors", true, MINOR, "1 1 70 1 1 1", ""),
                new Case("neighbors after a large file", true, MINOR, "1 70 1 1 1 1 1", "23456"),
                new Case("an earlier result waits", true, MINOR, "60 1 1 1 1", ""),
                new Case("and stays out of the next", true, MINOR, "60 1 1 1 1 1", "12345"),
                new Case("wherever it is", false, MINOR, "1 1 60 1 1 1", "01345"),
                new Case("until the rest has caught up", true, MINOR, "60 15 15 15 15", "01234"),
                new Case("twice the target is enough", false, MINOR, "60 60 60 60 60", "0123"),
                new Case("few deletions stay", false, MINOR, "90/20", ""),
                new Case("many deletions go", false, MINOR, "90/21", "0"),
                new Case("full merges any two", false, FULL, "60 90 1", "02"),
                new Case("full keeps order", true, FULL, "1 1 90 1 90 1 1", "01 56"),
                new Case("full leaves a lone file", false, FULL, "90 1", ""),
                new Case("full applies any deletion", false, FULL, "90/1 90", "0"));

        for (Case testCase : cases) {
            List<String> texts = Splitter.on(' ').splitToList(testCase.files());
            List<LiveFile> files = IntStream.range(0, texts.size()).mapToObj(place -> file(place, texts.get(place))).toList();
            // Manifests need not list the files of a bucket in row order
            List<List<LiveFile>> groups = new SmallFilePicker(testCase.ordered(), 100 * MEGABYTE, 70 * MEGABYTE, 5, 0.2).pick(testCase.ordered() ? files.reversed() : files, testCase.strategy());
            assertThat(groups.stream().map(group -> group.stream().map(file -> file.meta().fileName()).collect(joining())).collect(joining(" ")))
                    .as(testCase.name())
                    .isEqualTo(testCase.expected());
        }
    }

    private static LiveFile file(int place, String text)
    {
        List<Long> numbers = Splitter.on('/').splitToStream(text).map(Long::parseLong).toList();
        String name = String.valueOf(place);
        DataFileMeta meta = new DataFileMeta(
                name,
                numbers.getFirst() * MEGABYTE,
                100,
                BinaryRow.EMPTY,
                BinaryRow.EMPTY,
                SimpleStats.EMPTY,
                SimpleStats.EMPTY,
                place * 100L,
                place * 100L + 99,
                0,
                0,
                ImmutableList.of(),
                OptionalLong.empty(),
                OptionalLong.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                OptionalLong.empty(),
                Optional.empty());
        return new LiveFile(meta, numbers.stream().skip(1).findFirst().map(deleted -> new DeletionFile("index", 1, new DeletionVectorMeta(name, 1, 1, OptionalLong.of(deleted)))));
    }
}
