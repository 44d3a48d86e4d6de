package dev.trinopaimon.format.testing;

import com.google.common.collect.ImmutableList;
import com.google.common.math.IntMath;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.VectorType;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/**
 * Seeded plain Java values of Paimon types, rich in edge cases.
 */
public final class RandomValues
{
    /**
     * Every scalar type, at each precision that changes its encoding.
     */
    public static final List<DataType> SCALAR_TYPES = ImmutableList.of(
            DataTypes.BOOLEAN(),
            DataTypes.TINYINT(),
            DataTypes.SMALLINT(),
            DataTypes.INT(),
            DataTypes.BIGINT(),
            DataTypes.FLOAT(),
            DataTypes.DOUBLE(),
            DataTypes.DECIMAL(5, 2),
            DataTypes.DECIMAL(18, 0),
            DataTypes.DECIMAL(38, 10),
            DataTypes.CHAR(9),
            DataTypes.VARCHAR(12),
            DataTypes.STRING(),
            DataTypes.BINARY(9),
            DataTypes.BYTES(),
            DataTypes.DATE(),
            DataTypes.TIME(0),
            DataTypes.TIME(3),
            DataTypes.TIMESTAMP(0),
            DataTypes.TIMESTAMP(3),
            DataTypes.TIMESTAMP(6),
            DataTypes.TIMESTAMP(9),
            DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(0),
            DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(3),
            DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(6),
            DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(9));

    private static final int[] CHARACTERS = "aabbz0_=/%:'é北😀".codePoints().toArray();
    private static final double[] SPECIAL_DOUBLES = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    private final Random random;

    public RandomValues(Random random)
    {
        this.random = requireNonNull(random, "random is null");
    }

    /**
     * One value in six of a nullable type is null.
     */
    public Object next(DataType type)
    {
        return type.isNullable() && random.nextInt(6) == 0 ? null : nextNonNull(type);
    }

    public List<Object> nextRow(RowType type)
    {
        return type.getFieldTypes().stream().map(this::next).toList();
    }

    public Object nextNonNull(DataType type)
    {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> (byte) nextBits(Byte.SIZE);
            case SMALLINT -> (short) nextBits(Short.SIZE);
            case INTEGER -> (int) nextBits(Integer.SIZE);
            case BIGINT -> nextBits(Long.SIZE);
            case FLOAT -> (float) nextDouble();
            case DOUBLE -> nextDouble();
            case DECIMAL -> nextDecimal((DecimalType) type);
            case CHAR, VARCHAR -> random.ints(nextLength(type), 0, CHARACTERS.length).mapToObj(index -> Character.toString(CHARACTERS[index])).collect(joining());
            case BINARY, VARBINARY -> {
                byte[] bytes = new byte[nextLength(type)];
                random.nextBytes(bytes);
                yield bytes;
            }
            case DATE -> LocalDate.ofEpochDay(random.nextInt(-30_000, 30_000));
            case TIME_WITHOUT_TIME_ZONE -> LocalTime.ofInstant(nextInstant(Math.min(3, DataTypeChecks.getPrecision(type))), UTC);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> LocalDateTime.ofInstant(nextInstant(DataTypeChecks.getPrecision(type)), UTC);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> nextInstant(DataTypeChecks.getPrecision(type));
            case ARRAY -> IntStream.range(0, random.nextInt(4)).mapToObj(_ -> next(((ArrayType) type).getElementType())).toList();
            case MAP -> nextMap(((MapType) type).getKeyType(), () -> next(((MapType) type).getValueType()));
            case MULTISET -> nextMap(((MultisetType) type).getElementType(), () -> random.nextInt(1, 5));
            case ROW -> nextRow((RowType) type);
            case VARIANT -> new RandomDocuments(random).next();
            case BLOB -> nextNonNull(DataTypes.BYTES());
            case VECTOR -> Stream.generate(() -> nextNonNull(((VectorType) type).getElementType())).limit(((VectorType) type).getLength()).toList();
            default -> throw new IllegalArgumentException("No values for " + type);
        };
    }

    private long nextBits(int width)
    {
        return switch (random.nextInt(10)) {
            case 0 -> Long.MIN_VALUE >> (Long.SIZE - width);
            case 1 -> Long.MAX_VALUE >> (Long.SIZE - width);
            case 2, 3, 4 -> random.nextInt(-20, 20);
            default -> random.nextLong() >> (Long.SIZE - width);
        };
    }

    private double nextDouble()
    {
        return random.nextInt(5) == 0 ? SPECIAL_DOUBLES[random.nextInt(SPECIAL_DOUBLES.length)] : random.nextInt(-8000, 8000) / 8.0;
    }

    private BigDecimal nextDecimal(DecimalType type)
    {
        BigInteger unscaled = new BigInteger(130, random).mod(BigInteger.TEN.pow(random.nextInt(type.getPrecision()) + 1));
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), type.getScale());
    }

    private int nextLength(DataType type)
    {
        return random.nextInt(Math.min(20, DataTypeChecks.getLength(type)) + 1);
    }

    private Instant nextInstant(int precision)
    {
        int unit = IntMath.pow(10, 9 - precision);
        return Instant.ofEpochSecond(random.nextLong(-2_000_000_000L, 4_000_000_000L), random.nextInt(4) == 0 ? 0 : random.nextInt(1_000_000_000) / unit * unit);
    }

    private Map<Object, Object> nextMap(DataType keyType, Supplier<Object> values)
    {
        Map<Object, Object> entries = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (int remaining = random.nextInt(4); remaining > 0; remaining--) {
            Object key = nextNonNull(keyType);
            if (seen.add(TextRows.formatValue(key))) {
                entries.put(key, values.get());
            }
        }
        return entries;
    }
}
