package dev.trinopaimon.reader.cast;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.BlockCast;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.block.Block;
import org.apache.paimon.casting.CastExecutor;
import org.apache.paimon.casting.CastExecutors;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeCasts;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Holds every cast to Paimon's own, which takes its zone from the JVM.
 */
@Isolated
final class TestCasts
{
    private static final ZoneId ZONE = ZoneId.of("America/Los_Angeles");
    private static final String FAILURE = "failure";
    private static final List<DataType> TYPES = ImmutableList.<DataType>builder()
            .addAll(RandomValues.SCALAR_TYPES)
            .add(DataTypes.DECIMAL(12, 2), DataTypes.DECIMAL(25, 2), DataTypes.DECIMAL(3, 3), DataTypes.CHAR(3), DataTypes.VARBINARY(3), DataTypes.STRING().notNull())
            .add(DataTypes.TIME(2), DataTypes.TIMESTAMP(2), DataTypes.TIMESTAMP(4), DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(8))
            .add(DataTypes.ARRAY(DataTypes.DATE()), DataTypes.MAP(DataTypes.INT(), DataTypes.ARRAY(DataTypes.FLOAT())), DataTypes.MULTISET(DataTypes.INT()))
            .add(DataTypes.ROW(DataTypes.TIMESTAMP(3), DataTypes.STRING()))
            .build();
    private static final List<String> TEXTS = ImmutableList.of(
            "",
            "-",
            "+",
            ".",
            "0",
            "1",
            "-5",
            "+12",
            "007",
            "128",
            "3.99",
            "-.5",
            "1e3",
            " 1",
            "1.5f",
            "NaN",
            "99999999999",
            "9223372036854775808",
            "0.0005",
            "0.9995",
            "true",
            "Y",
            "no",
            "maybe",
            "2024-01-02",
            "2024-1-2",
            "2024-03",
            "2023-02-29",
            "2024-13-01",
            "1969-12-31 23:59:59.9995",
            "2024-01-02 3:4:5",
            "2021-03-14 02:30:00",
            "2024-01-02T03:04:05.123456789",
            "10:20",
            "1:2:3",
            "10:20:30.4567",
            "10:20:30.9+01:30");

    private final TimeZone jvmZone = TimeZone.getDefault();

    @BeforeEach
    void setZone()
    {
        TimeZone.setDefault(TimeZone.getTimeZone(ZONE));
    }

    @AfterEach
    void restoreZone()
    {
        TimeZone.setDefault(jvmZone);
    }

    @Test
    void testAllowedChanges()
    {
        List<String> differences = new ArrayList<>();
        for (DataType source : TYPES) {
            for (DataType target : TYPES) {
                for (boolean explicit : ImmutableList.of(false, true)) {
                    if (!source.equalsIgnoreNullable(target) && Casts.isAllowedChange(ours(source), ours(target), explicit) != isAllowed(source, target, explicit)) {
                        differences.add("%s to %s, explicit %s".formatted(source, target, explicit));
                    }
                }
            }
        }
        assertThat(differences).isEmpty();
    }

    @Test
    void testValues()
    {
        RandomValues values = new RandomValues(new Random(9));
        Map<String, String> differences = new TreeMap<>();
        int compared = 0;
        for (DataType source : TYPES) {
            List<Object> inputs = new ArrayList<>(Stream.generate(() -> values.nextNonNull(source)).limit(30).toList());
            if (source.equals(DataTypes.STRING())) {
                inputs.addAll(TEXTS);
            }
            for (DataType target : TYPES) {
                if (source.equalsIgnoreNullable(target) || !isAllowed(source, target, true)) {
                    continue;
                }
                for (Object input : inputs) {
                    String expected = castByPaimon(source, target, input);
                    String actual = cast(source, target, input);
                    compared++;
                    // Paimon's timestamps reach further than Trino's
                    boolean outOfRange = actual.equals(FAILURE) && target.is(DataTypeFamily.TIMESTAMP) && expected.matches("[+-]\\d{5,}-.*");
                    if (!actual.equals(expected) && !outOfRange) {
                        differences.merge(source + " to " + target, "'%s' gives %s, not %s".formatted(TextRows.formatValue(input), actual, expected), (first, next) -> first.length() > 200 ? first : first + "; " + next);
                    }
                }
            }
        }
        assertThat(differences).isEmpty();
        assertThat(compared).isGreaterThan(10_000);
    }

    @Test
    void testParse()
    {
        assertThat(Casts.parse("1970-01-03", ScalarType.of(ScalarKind.DATE), ZONE)).contains(2L);
        assertThat(Casts.parse("1e999999999", ScalarType.decimal(5, 2), ZONE)).isEmpty();
        assertThatThrownBy(() -> Casts.parse("x", ScalarType.of(ScalarKind.INT), ZONE)).isInstanceOf(IllegalArgumentException.class).hasMessage("cannot cast 'x' to INT");
    }

    private static String cast(DataType source, DataType target, Object input)
    {
        Block block = BlockValues.toPage(ImmutableList.of(StorageTypes.of(ours(source))), ImmutableList.of(TextRows.row(input), TextRows.row((Object) null))).getBlock(0);
        BlockCast cast = Casts.find(ours(source), ours(target), ZONE).orElseThrow();
        try {
            Block result = cast.apply(block);
            assertThat(result.isNull(1)).isTrue();
            return TextRows.formatValue(BlockValues.toJava(StorageTypes.of(ours(target)), result, 0));
        }
        catch (IllegalArgumentException _) {
            return FAILURE;
        }
    }

    @SuppressWarnings("unchecked")
    private static String castByPaimon(DataType source, DataType target, Object input)
    {
        try {
            return TextRows.formatValue(PaimonValues.toJava(target, ((CastExecutor<Object, Object>) CastExecutors.resolve(source, target)).cast(PaimonValues.toPaimon(source, input))));
        }
        catch (RuntimeException _) {
            return FAILURE;
        }
    }

    private static boolean isAllowed(DataType source, DataType target, boolean explicit)
    {
        return DataTypeCasts.supportsCast(source.notNull(), target, explicit) && CastExecutors.resolve(source, target) != null;
    }

    private static dev.trinopaimon.format.type.DataType ours(DataType type)
    {
        return dev.trinopaimon.format.type.DataType.fromJson(JsonSerdeUtil.toFlatJson(type));
    }
}
