package dev.trinopaimon.writer.route;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.testing.PendingWrite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestHashIndexMemory
{
    @Test
    void testOneWriterCountsTheSharedIndex(@TempDir Path warehouse)
    {
        int keys = 10_000;
        Table table = new PaimonOracle(warehouse).createTable("t", "k INT", "primary-key=k").open();
        PendingWrite.write(table, WriteMode.APPEND, BucketCompactor.NONE, IntStream.range(0, keys).mapToObj(key -> row(key)).toList()).commit();

        BaseFiles base = new BaseFiles(table, table.snapshots().latest());
        List<RowRouter> writers = ImmutableList.of(new RowRouter(base, 1), new RowRouter(base, 1));
        writers.forEach(writer -> writer.assign(Pages.withKind(PendingWrite.page(table.schema().fields(), ImmutableList.of(row(1))), RowKind.INSERT), (_, _) -> {}));

        assertThat(writers.getFirst().retainedBytes()).isBetween(8L * keys, 16L * keys);
        assertThat(writers.getLast().retainedBytes()).isZero();
    }

    @Test
    void testKeysOfACrossPartitionTableAreLimited(@TempDir Path warehouse)
    {
        Table table = new PaimonOracle(warehouse).createTable("t", "k INT, p INT", "primary-key=k", "partition=p").open();
        PendingWrite.write(table, WriteMode.APPEND, BucketCompactor.NONE, IntStream.range(0, 1000).mapToObj(key -> row(key, 1)).toList()).commit();

        new KeyDirectory(new BaseFiles(table, table.snapshots().latest(), 100_000)).load(Optional.empty());
        assertThatThrownBy(() -> new KeyDirectory(new BaseFiles(table, table.snapshots().latest(), 10_000)).load(Optional.empty()))
                .hasMessageContainingAll("test.t", "keys that may move between partitions");
    }
}
