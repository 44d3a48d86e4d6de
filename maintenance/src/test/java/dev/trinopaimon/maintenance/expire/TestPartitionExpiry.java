package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.WatchedStorage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestPartitionExpiry
{
    private static final Duration YEAR = Duration.ofDays(365);

    @TempDir
    private Path warehouse;
    private int tableCount;

    @Test
    void testExpiresWhatPaimonExpires()
    {
        record Case(List<String> options, List<List<Object>> rows) {}

        List<Case> cases = ImmutableList.of(
                new Case(ImmutableList.of(), ImmutableList.of(row("2001-01-02", 1), row("2001-1-2 3:04:05.5", 1), row("2999-01-01", 1), row("latest", 1))),
                new Case(ImmutableList.of("partition.timestamp-formatter=yyyyMMdd"), ImmutableList.of(row("20010102", 1), row("29990102", 1), row("2001-01-02", 1))),
                new Case(ImmutableList.of("partition.timestamp-pattern=$d-$d2-01"), ImmutableList.of(row("2001", 11), row("2999", 11), row("x", 11))));
        for (Case testCase : cases) {
            String[] options = Stream.concat(testCase.options().stream(), Stream.of("partition=d,d2")).toArray(String[]::new);
            OracleTable ours = create("d STRING, d2 INT", options).insertAll(testCase.rows());
            OracleTable paimons = create("d STRING, d2 INT", options).insertAll(testCase.rows());
            paimons.commit(ImmutableMap.of("partition.expiration-time", "365d", "end-input.check-partition-expire", "true"), (_, _) -> {});

            assertThat(PartitionExpiry.run(ours.open(), CommitHooks.NONE, YEAR, true).undatedPartitions()).isEqualTo(1);
            assertThat(ours.read()).hasSameSizeAs(testCase.rows());
            PartitionExpiry.run(ours.open(), CommitHooks.NONE, YEAR, false);
            assertThat(ours.read()).as("%s", testCase).hasSize(2).isEqualTo(paimons.read());
        }
    }

    @Test
    void testDatesAndTimestampsOldestFirst()
    {
        OracleTable dates = create("d DATE, v INT", "partition=d", "partition.expiration-max-num=1")
                .insert(row(LocalDate.of(2002, 1, 1), 1), row(LocalDate.of(2001, 1, 1), 2), row(null, 3));
        PartitionExpiry.run(dates.open(), CommitHooks.NONE, YEAR, false);
        assertThat(dates.read()).containsExactly("2002-01-01|1", "null|3");

        OracleTable times = create("t TIMESTAMP(3), v INT", "partition=t").insert(row(LocalDateTime.of(2001, 1, 1, 8, 0), 1), row(LocalDateTime.of(2999, 1, 1, 8, 0), 2));
        PartitionExpiry.run(times.open(), CommitHooks.NONE, YEAR, false);
        assertThat(times.read()).containsExactly("2999-01-01T08:00|2");
    }

    @Test
    void testTypedValuesInPatterns()
    {
        record Case(String columns, String pattern, String formatter, IntFunction<List<Object>> rowOfYear) {}

        for (Case testCase : ImmutableList.of(
                new Case("a TIMESTAMP(3), b INT", "$a", "yyyy-MM-dd HH:mm:ss", year -> row(LocalDateTime.of(year, 1, 1, 8, 0), 1, 0)),
                new Case("a INT, b TIMESTAMP(6)", "$b", "yyyyMMdd", year -> row(1, LocalDateTime.of(year, 1, 1, 8, 0, 1, 5000), 0)),
                new Case("a DATE, b INT", "$a", "dd.MM.yyyy", year -> row(LocalDate.of(year, 1, 1), 1, 0)),
                new Case("a DATE, b INT", "$a $b", "yyyyMMdd H", year -> row(LocalDate.of(year, 1, 1), 1, 0)),
                new Case("a DATE, b TIME(0)", "$a $b", "yyyy-MM-dd HH:mm:ss", year -> row(LocalDate.of(year, 1, 1), LocalTime.of(8, 0), 0)))) {
            OracleTable table = create(testCase.columns() + ", v INT", "partition=a,b", "partition.timestamp-pattern=" + testCase.pattern(), "partition.timestamp-formatter=" + testCase.formatter())
                    .insert(testCase.rowOfYear().apply(2001), testCase.rowOfYear().apply(2999));
            PartitionExpiry.run(table.open(), CommitHooks.NONE, YEAR, false);
            assertThat(table.read()).as("%s", testCase).singleElement().asString().contains("2999");
        }
    }

    @Test
    void testExpiresAHundredPartitionsAtATime()
    {
        OracleTable table = create("d DATE, v INT", "partition=d", "file.format=avro").insertAll(IntStream.range(0, 101).mapToObj(day -> row(LocalDate.ofEpochDay(day), day)).toList());
        assertThat(PartitionExpiry.run(table.open(), CommitHooks.NONE, YEAR, false).partitions()).isEqualTo(100);
        assertThat(table.read()).containsExactly("1970-04-11|100");
    }

    @Test
    void testUpdateTimeSparesAPartitionThatIsWrittenMeanwhile()
    {
        OracleTable table = create("p STRING, v INT", "partition=p", "partition.expiration-strategy=update-time").insert(row("2001-01-01", 1));
        assertThat(PartitionExpiry.run(table.open(), CommitHooks.NONE, YEAR, false).partitions()).isZero();

        Table racing = WatchedStorage.interruptedBy(table, "publish .*", () -> table.insert(row("2001-01-01", 2)));
        assertThatThrownBy(() -> PartitionExpiry.run(racing, CommitHooks.NONE, Duration.ZERO, false)).hasMessageContaining("another commit changed rows");
        assertThat(PartitionExpiry.run(table.open(), CommitHooks.NONE, Duration.ZERO, false).files()).isEqualTo(2);
        assertThat(table.read()).isEmpty();
    }

    @Test
    void testFaultAtEveryStep()
    {
        OracleTable table = create("d STRING, v INT", "partition=d", "commit.min-retry-wait=0ms").insert(row("2001-01-01", 1), row("2002-01-01", 2), row("2999-01-01", 3));
        List<String> before = table.read();
        List<String> after = ImmutableList.of("2999-01-01|3");
        int runs = Faults.atEveryStep(table, faulty -> PartitionExpiry.run(faulty, CommitHooks.NONE, YEAR, false), outcome -> {
            assertThat(table.read()).isIn(switch (outcome) {
                case SUCCEEDED -> ImmutableList.of(after);
                case FAILED -> ImmutableList.of(before);
                case UNKNOWN -> ImmutableList.of(before, after);
            });
            PartitionExpiry.run(table.open(), CommitHooks.NONE, YEAR, false);
            assertThat(table.read()).isEqualTo(after);
            assertThat(table.open().snapshots().ids()).containsExactly(1L, 2L);
        });
        assertThat(runs).isGreaterThan(20);
    }

    private OracleTable create(String columns, String... options)
    {
        return new PaimonOracle(warehouse).createTable("t" + tableCount++, columns, options);
    }
}
