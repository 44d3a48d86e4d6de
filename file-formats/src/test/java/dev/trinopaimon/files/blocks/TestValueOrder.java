package dev.trinopaimon.files.blocks;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import org.apache.paimon.codegen.CodeGenUtils;
import org.apache.paimon.codegen.RecordComparator;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Random;

import static dev.trinopaimon.format.type.DataType.fromJson;
import static org.assertj.core.api.Assertions.assertThat;

final class TestValueOrder
{
    @Test
    void testOrderEqualsPaimons()
    {
        Random random = new Random(1);
        RandomValues values = new RandomValues(random);
        for (DataType paimonType : RandomValues.SCALAR_TYPES) {
            RowType rowType = RowType.of(paimonType);
            RecordComparator expected = CodeGenUtils.newRecordComparator(rowType.getFieldTypes());
            Type type = DataField.of(0, "value", fromJson('"' + paimonType.asSQLString() + '"')).storageType();
            ValueOrder order = ValueOrder.of(type);
            for (int round = 0; round < 300; round++) {
                List<Object> left = values.nextRow(rowType);
                List<Object> right = round % 10 == 0 ? left : values.nextRow(rowType);
                Block block = BlockValues.toPage(ImmutableList.of(type), ImmutableList.of(left, right)).getBlock(0);
                assertThat(Integer.signum(order.compareNullsFirst(block, 0, block, 1)))
                        .as("%s %s", left, right)
                        .isEqualTo(Integer.signum(expected.compare(toPaimon(rowType, left), toPaimon(rowType, right))));
            }
        }
    }

    private static org.apache.paimon.data.BinaryRow toPaimon(RowType type, List<Object> row)
    {
        return new InternalRowSerializer(type).toBinaryRow(PaimonValues.toPaimonRow(type, row));
    }
}
