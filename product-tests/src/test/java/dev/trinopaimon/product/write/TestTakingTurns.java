package dev.trinopaimon.product.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * Paimon and Trino write the same keys in turn. A key that the two hashed, sorted or placed differently would show twice.
 */
final class TestTakingTurns
{
    @TestFactory
    Stream<DynamicTest> testEveryKeyAndPartitionType()
    {
        return RandomValues.SCALAR_TYPES.stream().map(type -> dynamicTest(type.asSQLString(), () -> takeTurns(type)));
    }

    private static void takeTurns(DataType type)
    {
        boolean binary = type.isAnyOf(DataTypeRoot.BINARY, DataTypeRoot.VARBINARY);
        WrittenTable table = WrittenTable.unborn();
        OracleTable oracle = SharedCluster.get().oracle().createTable(
                table.name(),
                Schema.newBuilder().column("v", DataTypes.INT()).column("p", type).column("k", type),
                "primary-key=p,k",
                "partition=p",
                "bucket=3",
                "partition.legacy-name=" + !binary);
        RandomValues values = new RandomValues(new Random(type.asSQLString().hashCode()));
        // The folder name of a binary value is its text
        List<Object> partitions = binary ? ImmutableList.of("a".getBytes(UTF_8), "longer:1".getBytes(UTF_8)) : distinct(values, type, 2);
        List<List<Object>> keys = Lists.cartesianProduct(partitions, distinct(values, type, 12));

        oracle.insertAll(rows(keys, 1));
        table.update("INSERT INTO %s SELECT v + 1, p, k FROM %s", keys.size());
        assertRows(table, rows(keys, 2), "Trino upserts");

        oracle.insertAll(rows(keys, 3)).compact();
        table.update("UPDATE %s SET v = v + 1", keys.size());
        assertRows(table, rows(keys, 4), "Paimon upserts and compacts, then Trino updates");

        table.execute("ALTER TABLE %s EXECUTE compact");
        assertRows(table, rows(keys, 4), "Trino compacts");
        assertThat(table.dataFiles().stream().mapToLong(DataFileMeta::rowCount).sum()).isEqualTo(keys.size());
        oracle.insertAll(rows(keys, 5)).compact();
        assertRows(table, rows(keys, 5), "Paimon goes on");
    }

    private static void assertRows(WrittenTable table, List<List<Object>> rows, String step)
    {
        List<String> expected = TextRows.of(rows);
        assertThat(table.oracle().read()).as(step).isEqualTo(expected);
        // Trino pads a CHAR
        assertThat(SharedCluster.get().read(table.name())).as(step).map(row -> row.replace(" ", "")).containsExactlyInAnyOrderElementsOf(expected);
    }

    private static List<Object> distinct(RandomValues values, DataType type, int count)
    {
        Map<String, Object> byText = new LinkedHashMap<>();
        Stream.generate(() -> values.nextNonNull(type)).limit(4L * count).forEach(value -> byText.putIfAbsent(TextRows.formatValue(value), value));
        return byText.values().stream().limit(count).toList();
    }

    private static List<List<Object>> rows(List<List<Object>> keys, int version)
    {
        return keys.stream().map(key -> TextRows.row(version, key.getFirst(), key.getLast())).toList();
    }
}
