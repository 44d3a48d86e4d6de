package dev.trinopaimon.benchmark.data;

import com.google.common.collect.ImmutableMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.RowKind;

import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static dev.trinopaimon.benchmark.data.BenchmarkTable.COMPACTED;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.DELETION_VECTORS;

/**
 * Fills an empty table through Paimon's library.
 */
final class TableGenerator
{
    private TableGenerator() {}

    static void fill(PaimonLibrary library, BenchmarkTable kind, Table emptyTable, long keys)
            throws Exception
    {
        // One sorted run per commit, left as it is. Deletion vectors are made by compaction, so there it stays on.
        Table table = emptyTable.copy(ImmutableMap.of(
                "write-only", String.valueOf(kind != DELETION_VECTORS),
                "write-buffer-size", "1 gb",
                "write-buffer-spillable", "true"));

        library.commit(table, LongStream.range(0, keys).mapToObj(key -> RowGenerator.row(kind, key, 0)));
        if (!kind.hasPrimaryKey()) {
            return;
        }
        library.compact(emptyTable);
        for (int revision = 1; revision <= kind.runsAboveBase(); revision++) {
            library.commit(table, changes(kind, keys, revision));
        }
        if (kind == COMPACTED) {
            library.compact(emptyTable);
        }
    }

    static Stream<GenericRow> changes(BenchmarkTable kind, long keys, int revision)
    {
        SplittableRandom random = new SplittableRandom(revision);
        return LongStream.range(0, keys)
                .filter(_ -> random.nextDouble() < kind.changedShareOfRun())
                .mapToObj(key -> {
                    GenericRow row = RowGenerator.row(kind, key, revision);
                    if (random.nextInt(10) == 0 && kind.takesDeletes()) {
                        row.setRowKind(RowKind.DELETE);
                    }
                    return row;
                });
    }
}
