package dev.trinopaimon.format.row;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.BucketFunctionType;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.PartitionNames;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.Page;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.bucket.BucketFunction;
import org.apache.paimon.codegen.CodeGenUtils;
import org.apache.paimon.codegen.RecordComparator;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowPartitionComputer;
import org.apache.paimon.utils.PartitionPathUtils;
import org.apache.paimon.utils.SerializationUtils;
import org.junit.jupiter.api.Test;

import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

import static org.assertj.core.api.Assertions.assertThat;

final class TestRowEncoding
{
    private final Random random = new Random(1);
    private final RandomValues values = new RandomValues(random);

    @Test
    void testBytesAndHashEqualPaimons()
    {
        for (int round = 0; round < 2000; round++) {
            // Up to 130 fields, because the header grows at 57 and 121
            RowType type = randomType(round % 20 == 0 ? 130 : 4, _ -> true);
            List<Object> row = values.nextRow(type);
            RowCodec codec = codec(type);
            org.apache.paimon.data.BinaryRow expected = toPaimon(type, row);

            BinaryRow actual = codec.newEncoder().encode(page(codec, row), 0);
            assertThat(actual.serialize()).as("%s %s", type, row).isEqualTo(SerializationUtils.serializeBinaryRow(expected));
            assertThat(actual.paimonHash()).isEqualTo(expected.hashCode());

            Page decoded = codec.toPage(BinaryRow.deserialize(SerializationUtils.serializeBinaryRow(expected)));
            assertThat(TextRows.of(BlockValues.toRows(StorageTypes.of(codec.fields()), decoded))).containsExactly(TextRows.format(row));
        }
    }

    @Test
    void testReusedEncoderLeavesNoStaleBytes()
    {
        RowType type = RowType.of(DataTypes.STRING(), DataTypes.DECIMAL(38, 2));
        RowCodec codec = codec(type);
        RowEncoder encoder = codec.newEncoder();
        for (String text : ImmutableList.of("x".repeat(40), "123456789", "12345678", "1234567", "")) {
            List<Object> row = TextRows.row(text, new BigDecimal("-12.34"));
            assertThat(encoder.encode(page(codec, row), 0).serialize()).as(text).isEqualTo(SerializationUtils.serializeBinaryRow(toPaimon(type, row)));
        }
    }

    @Test
    void testEmptyRowHasTwelveBytes()
    {
        assertThat(BinaryRow.EMPTY.serialize()).hasSize(12).isEqualTo(SerializationUtils.serializeBinaryRow(org.apache.paimon.data.BinaryRow.EMPTY_ROW));
    }

    @Test
    void testOrderEqualsPaimons()
    {
        for (DataType first : RandomValues.SCALAR_TYPES) {
            RowType type = RowType.of(first, DataTypes.BOOLEAN());
            RowCodec codec = codec(type);
            RecordComparator expected = CodeGenUtils.newRecordComparator(type.getFieldTypes());

            for (int round = 0; round < 300; round++) {
                List<Object> left = values.nextRow(type);
                List<Object> right = TextRows.row(round % 10 == 0 ? left.getFirst() : values.next(first), left.getLast());
                int sign = Integer.signum(expected.compare(toPaimon(type, left), toPaimon(type, right)));
                RowEncoder encoder = codec.newEncoder();
                assertThat(Integer.signum(codec.compare(encoder.encode(page(codec, left), 0), encoder.encode(page(codec, right), 0)))).as("%s %s", left, right).isEqualTo(sign);
            }
        }
    }

    @Test
    void testBucketsEqualPaimons()
    {
        assertBuckets(BucketFunctionType.DEFAULT, 3, _ -> true);
        assertBuckets(BucketFunctionType.HIVE, 3, type -> !type.toString().startsWith("TIMESTAMP"));
        assertBuckets(BucketFunctionType.MOD, 1, type -> type.equals(DataTypes.INT()) || type.equals(DataTypes.BIGINT()));
    }

    @Test
    void testPartitionPathsEqualPaimons()
    {
        for (int round = 0; round < 3000; round++) {
            boolean legacy = round % 2 == 0;
            RowType type = randomType(2, candidate -> !legacy || !candidate.toString().matches("BINARY.*|BYTES"));
            List<Object> row = values.nextRow(type);
            RowCodec codec = codec(type);
            TableOptions options = new TableOptions("test.t", ImmutableMap.of("partition.legacy-name", String.valueOf(legacy)));
            InternalRowPartitionComputer expected = new InternalRowPartitionComputer("__DEFAULT_PARTITION__", type, type.getFieldNames().toArray(String[]::new), legacy);

            assertThat(new PartitionNames(codec, options, ZoneId.systemDefault()).path(codec.newEncoder().encode(page(codec, row), 0)) + "/")
                    .as("%s %s", type, row)
                    .isEqualTo(PartitionPathUtils.generatePartitionPath(expected.generatePartValues(toPaimon(type, row))));
        }
    }

    private void assertBuckets(BucketFunctionType function, int maxFields, Predicate<DataType> allowed)
    {
        for (int round = 0; round < 1000; round++) {
            RowType type = randomType(maxFields, allowed);
            List<Object> row = values.nextRow(type);
            RowCodec codec = codec(type);
            int count = random.nextInt(1, 100);
            assertThat(BucketHasher.create(function, codec.fields()).bucket(page(codec, row), 0, count))
                    .as("%s of %s %s", function, type, row)
                    .isEqualTo(BucketFunction.create(CoreOptions.BucketFunctionType.valueOf(function.name()), type).bucket(toPaimon(type, row), count));
        }
    }

    private RowType randomType(int maxFields, Predicate<DataType> allowed)
    {
        List<DataType> types = RandomValues.SCALAR_TYPES.stream().filter(allowed).toList();
        return RowType.of(random.ints(random.nextInt(maxFields) + 1, 0, types.size()).mapToObj(types::get).toArray(DataType[]::new));
    }

    private static RowCodec codec(RowType type)
    {
        return new RowCodec(type.getFields().stream()
                .map(field -> DataField.of(field.id(), field.name(), dev.trinopaimon.format.type.DataType.fromJson('"' + field.type().asSQLString() + '"')))
                .toList());
    }

    private static Page page(RowCodec codec, List<Object> row)
    {
        return BlockValues.toPage(StorageTypes.of(codec.fields()), ImmutableList.of(row));
    }

    private static org.apache.paimon.data.BinaryRow toPaimon(RowType type, List<Object> row)
    {
        return new InternalRowSerializer(type).toBinaryRow(PaimonValues.toPaimonRow(type, row));
    }
}
