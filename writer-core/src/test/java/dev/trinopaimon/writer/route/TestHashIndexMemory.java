package dev.trinopaimon.writer.route;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.writer.Pages;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.testing.PendingWrite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;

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
}
