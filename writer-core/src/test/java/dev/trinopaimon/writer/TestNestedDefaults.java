package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.writer.testing.PendingWrite;
import io.trino.spi.TrinoException;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestNestedDefaults
{
    @TempDir
    private Path warehouse;

    private record Default(DataType type, String text) {}

    @Test
    void testNullsBecomeWhatPaimonWrites()
    {
        DataType row = DataTypes.ROW(DataTypes.INT(), DataTypes.STRING());
        List<Default> defaults = ImmutableList.of(
                new Default(DataTypes.ARRAY(DataTypes.INT()), "[1, null,3]"),
                new Default(DataTypes.ARRAY(DataTypes.INT()), "'[]'"),
                new Default(DataTypes.ARRAY(DataTypes.STRING()), "array('a', b c)"),
                new Default(DataTypes.ARRAY(DataTypes.ARRAY(DataTypes.DATE())), "[[2024-02-29], [], ARRAY(1970-01-01, null)]"),
                new Default(DataTypes.MAP(DataTypes.STRING(), DataTypes.ARRAY(DataTypes.DECIMAL(20, 2))), "{a -> [1.5, 2], b->null}"),
                new Default(DataTypes.MAP(DataTypes.INT(), DataTypes.BOOLEAN()), "MAP(1, true, 2, false)"),
                new Default(DataTypes.MAP(DataTypes.INT(), DataTypes.INT()), "{}"),
                new Default(row, "{1, x}"),
                new Default(row, "STRUCT()"),
                new Default(DataTypes.ARRAY(row), "[STRUCT(1, null), {2, y}]"));
        Schema.Builder schema = Schema.newBuilder();
        for (int index = 0; index < defaults.size(); index++) {
            schema.column("c" + index, defaults.get(index).type(), null, defaults.get(index).text());
        }
        List<Object> nulls = Collections.nCopies(defaults.size(), null);
        List<Object> given = new ArrayList<>(nulls);
        given.set(0, ImmutableList.of(9));

        PaimonOracle oracle = new PaimonOracle(warehouse);
        OracleTable expected = oracle.createTable("expected", schema).insert(nulls, given);
        OracleTable table = oracle.createTable("written", schema);
        PendingWrite.insert(table, nulls, given).commit();
        assertThat(table.read()).isEqualTo(expected.read());
        assertThat(table.rows()).hasSize(2).allSatisfy(values -> assertThat(values).doesNotContainNull());
    }

    @Test
    void testUnclearDefaultRefusesOnlyRowsThatNeedIt()
    {
        OracleTable table = new PaimonOracle(warehouse).createTable("t", Schema.newBuilder().column("a", DataTypes.ARRAY(DataTypes.STRING()), null, "[\"x, y\"]"));
        PendingWrite.insert(table, TextRows.row(ImmutableList.of("z"))).commit();
        assertThatThrownBy(() -> PendingWrite.insert(table, Collections.singletonList(null)))
                .isInstanceOf(TrinoException.class)
                .hasMessageContainingAll(table.name(), "column 'a' needs a value", "double quote");
        assertThat(table.rows()).hasSize(1);
    }
}
