package dev.trinopaimon.maintenance.health;

import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.PaimonOracle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.collect.Iterables.getOnlyElement;
import static java.util.UUID.randomUUID;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Verdicts on made-up file lists, for sizes that no test can write.
 */
final class TestTableHealth
{
    private static final long MEGABYTE = 1 << 20;

    @TempDir
    private Path warehouse;

    @Test
    void testBucketSizes()
    {
        record Case(List<Integer> megabytesByPartition, String expected) {}

        Table table = new PaimonOracle(warehouse).createTable("t", "p INT, k INT", "primary-key=p,k", "partition=p", "bucket=2").open();
        for (Case testCase : List.of(
                new Case(List.of(200), "HEALTHY"),
                new Case(List.of(2048), "HEALTHY"),
                new Case(List.of(3000), "BUCKETS_TOO_LARGE 10"),
                new Case(List.of(1), "HEALTHY"),
                new Case(List.of(1, 500), "HEALTHY, HEALTHY"),
                new Case(List.of(1, 3000, 6000), "HEALTHY, BUCKETS_TOO_LARGE 20, BUCKETS_TOO_LARGE 20"))) {
            List<BucketFiles> buckets = new ArrayList<>();
            for (int partition = 0; partition < testCase.megabytesByPartition().size(); partition++) {
                for (int bucket = 0; bucket < 2; bucket++) {
                    BucketId id = new BucketId(table.semantics().partitionCodec().encode(List.of(Optional.of((long) partition))), bucket);
                    buckets.add(new BucketFiles(id, 2, List.of(file(table, 5, 0, 99, 100, testCase.megabytesByPartition().get(partition) * MEGABYTE))));
                }
            }
            String verdicts = TableHealth.of(table.files(), buckets, () -> false).stream()
                    .filter(health -> health.figures().bucket().bucket() == 0)
                    .map(health -> health.verdict() + health.remedy().map(remedy -> " " + ((Remedy.Rescale) remedy).buckets()).orElse(""))
                    .collect(joining(", "));
            assertThat(verdicts).as(testCase.toString()).isEqualTo(testCase.expected());
        }
    }

    @Test
    void testDynamicBucketsAreNeverRescaled()
    {
        Table table = new PaimonOracle(warehouse).createTable("t", "k INT", "primary-key=k").open();
        BucketHealth large = judge(table, file(table, 5, 0, 9, 10, 3000 * MEGABYTE));
        assertThat(large.verdict()).isEqualTo(Verdict.BUCKETS_TOO_LARGE);
        assertThat(large.remedy()).isEmpty();
        assertThat(judge(table, file(table, 5, 0, 9, 10, 1)).verdict()).isEqualTo(Verdict.HEALTHY);
    }

    @Test
    void testOnlyOverlappingFilesSupersedeRows()
    {
        Table table = new PaimonOracle(warehouse).createTable("t", "k INT", "primary-key=k").open();
        LiveFile low = file(table, 5, 0, 99, 100, 1);
        LiveFile high = file(table, 5, 100, 199, 100, 1);
        assertThat(judge(table, low, high, file(table, 0, 200, 209, 10, 1)).figures().supersededRows()).isEqualTo(0);
        assertThat(judge(table, low, high, file(table, 0, 90, 110, 10, 1), file(table, 3, 0, 5, 3, 1)).figures().supersededRows()).isEqualTo(13);
    }

    private static BucketHealth judge(Table table, LiveFile... files)
    {
        return getOnlyElement(TableHealth.of(table.files(), List.of(new BucketFiles(new BucketId(table.semantics().partitionCodec().encode(List.of()), 0), -1, List.of(files))), () -> false));
    }

    private static LiveFile file(Table table, int level, long minKey, long maxKey, long rows, long bytes)
    {
        RowCodec keys = table.semantics().keyCodec();
        return LiveFile.of(new DataFileMeta(
                "data-" + randomUUID(),
                bytes,
                rows,
                keys.encode(List.of(Optional.of(minKey))),
                keys.encode(List.of(Optional.of(maxKey))),
                SimpleStats.EMPTY,
                SimpleStats.EMPTY,
                0,
                0,
                0,
                level,
                List.of(),
                OptionalLong.empty(),
                OptionalLong.of(0),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                OptionalLong.empty(),
                Optional.empty()));
    }
}
