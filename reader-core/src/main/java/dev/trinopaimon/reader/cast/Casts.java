package dev.trinopaimon.reader.cast;

import dev.trinopaimon.files.blocks.BlockCast;
import dev.trinopaimon.files.blocks.NestedCasts;
import dev.trinopaimon.files.io.Domains;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;

/**
 * Paimon's rules for changing a column's type, and for reading the values stored before the change.
 */
public final class Casts
{
    private Casts() {}

    /**
     * Whether Paimon lets a column or nested field change type. Nullability is a separate rule.
     *
     * @param allowExplicit false if the table sets {@code disable-explicit-type-casting}
     */
    public static boolean isAllowedChange(DataType source, DataType target, boolean allowExplicit)
    {
        if (isSame(source, target)) {
            return true;
        }
        if (!(target instanceof ScalarType to) || findConversion(source, to, ZoneOffset.UTC).isEmpty()) {
            return false;
        }
        if (!(source instanceof ScalarType from)) {
            return allowExplicit;
        }

        return allowExplicit || isImplicit(from, to);
    }

    /**
     * Reads text, such as a default value, as Paimon does. The result is a native value of the storage type, or empty
     * for a decimal that does not fit.
     *
     * @throws IllegalArgumentException if the text is no value of the type
     */
    public static Optional<Object> parse(String text, ScalarType type, ZoneId zone)
    {
        return Optional.ofNullable(ScalarCasts.find(ScalarType.STRING, type, zone).orElseThrow().apply(utf8Slice(text)));
    }

    /**
     * Returns the cast between the storage types of two types, or empty if Paimon has none. Fields of rows match by id.
     */
    public static Optional<BlockCast> find(DataType source, DataType target, ZoneId zone)
    {
        return switch (source) {
            case ArrayDataType from when target instanceof ArrayDataType to -> find(from.element(), to.element(), zone).map(NestedCasts::array);
            case MultisetDataType from when target instanceof MultisetDataType to -> find(from.asMap(), to.asMap(), zone);
            // Never the identity, because it also refuses null keys
            case MapDataType from when target instanceof MapDataType to -> find(from.key(), to.key(), zone)
                    .flatMap(key -> find(from.value(), to.value(), zone).map(value -> NestedCasts.map((MapType) StorageTypes.of(to), key, value)));
            case RowDataType from when target instanceof RowDataType to -> findForRow(from, to, zone);
            case VariantDataType _, BlobDataType _ -> Optional.of(BlockCast.IDENTITY).filter(_ -> isSame(source, target));
            case ScalarType from when target instanceof ScalarType to && keepsValues(from, to) -> Optional.of(widen(from, to, zone));
            default -> target instanceof ScalarType to
                    ? findConversion(source, to, zone).map(cast -> BlockCast.ofNativeValues(StorageTypes.of(source), StorageTypes.of(to), cast))
                    : Optional.empty();
        };
    }

    /**
     * Given a domain of a column's present type, returns one that holds every stored value which is cast into it.
     * Only casts that keep all values give less than everything.
     */
    public static Domain storedDomain(ScalarType stored, ScalarType present, Domain domain)
    {
        Type type = StorageTypes.of(stored);
        if (!keepsValues(stored, present)) {
            return Domain.all(type);
        }
        if (type.equals(domain.getType())) {
            return domain;
        }
        return Domains.mapBounds(domain, type, value -> {
            if (ScalarCasts.isInteger(stored)) {
                Type.Range range = type.getRange().orElseThrow();
                return Math.clamp((long) value, (long) range.getMin(), (long) range.getMax());
            }
            if (type instanceof DecimalType) {
                BigDecimal limit = new BigDecimal(BigInteger.TEN.pow(stored.precision()).subtract(BigInteger.ONE), stored.scale());
                return NumberCasts.toDecimal(NumberCasts.fromDecimal(present, value).min(limit).max(limit.negate()), stored);
            }
            EpochTime time = EpochTime.fromNative(domain.getType(), value);
            return new EpochTime(time.millis(), stored.precision() <= 3 ? 0 : time.nanosOfMilli() / 1000 * 1000).toNative(type);
        });
    }

    public static boolean keepsValues(ScalarType source, ScalarType target)
    {
        return isSame(source, target) || switch (source.kind()) {
            case TINYINT, SMALLINT, INT -> ScalarCasts.isInteger(target) && source.kind().compareTo(target.kind()) < 0;
            case DECIMAL -> target.kind() == source.kind() && target.scale() == source.scale() && target.precision() > source.precision();
            // Paimon does not enforce lengths on write, so a longer limit may still cut a value
            case CHAR, VARCHAR -> isSame(target, ScalarType.STRING);
            case BINARY, VARBINARY -> isSame(target, ScalarType.BYTES);
            case TIME -> target.kind() == source.kind();
            case TIMESTAMP, TIMESTAMP_LTZ -> target.kind() == source.kind() && target.precision() > source.precision();
            case BOOLEAN, BIGINT, FLOAT, DOUBLE, DATE -> false;
        };
    }

    private static BlockCast widen(ScalarType source, ScalarType target, ZoneId zone)
    {
        Type from = StorageTypes.of(source);
        Type to = StorageTypes.of(target);
        if (ScalarCasts.isInteger(source) && !from.equals(to)) {
            return BlockCast.ofLongs(from, to, value -> value);
        }
        return from.getJavaType() == to.getJavaType() ? BlockCast.IDENTITY : BlockCast.ofNativeValues(from, to, ScalarCasts.find(source, target, zone).orElseThrow());
    }

    private static Optional<UnaryOperator<Object>> findConversion(DataType source, ScalarType target, ZoneId zone)
    {
        if (source instanceof ScalarType scalar) {
            return ScalarCasts.find(scalar, target, zone);
        }
        return ValueText.formatter(source, zone).filter(_ -> ScalarCasts.isText(target)).map(text -> value -> utf8Slice(text.apply(value)));
    }

    private static boolean isImplicit(ScalarType source, ScalarType target)
    {
        boolean exact = ScalarCasts.isInteger(source) || source.kind() == ScalarKind.DECIMAL;
        return source.kind() == target.kind() || switch (target.kind()) {
            case BOOLEAN, CHAR, BINARY -> false;
            case TINYINT, SMALLINT, INT, BIGINT -> keepsValues(source, target);
            case FLOAT -> exact;
            case DOUBLE, DECIMAL -> exact || source.kind() == ScalarKind.FLOAT || source.kind() == ScalarKind.DOUBLE;
            case VARCHAR -> source.kind() == ScalarKind.CHAR;
            case VARBINARY -> source.kind() == ScalarKind.BINARY;
            case DATE, TIME, TIMESTAMP_LTZ -> source.kind() == ScalarKind.TIMESTAMP;
            case TIMESTAMP -> source.kind() == ScalarKind.TIMESTAMP_LTZ;
        };
    }

    private static boolean isSame(DataType left, DataType right)
    {
        return left.withNullable(true).equals(right.withNullable(true));
    }

    private static Optional<BlockCast> findForRow(RowDataType source, RowDataType target, ZoneId zone)
    {
        List<Integer> sourceIds = source.fields().stream().map(DataField::id).collect(toImmutableList());
        List<Function<RowBlock, Block>> fields = new ArrayList<>();
        boolean unchanged = sourceIds.size() == target.fields().size();
        for (DataField field : target.fields()) {
            int index = sourceIds.indexOf(field.id());
            if (index < 0) {
                unchanged = false;
                fields.add(NestedCasts.nullField(field.storageType()));
                continue;
            }
            Optional<BlockCast> cast = find(source.fields().get(index).type(), field.type(), zone);
            if (cast.isEmpty()) {
                return Optional.empty();
            }
            unchanged &= index == fields.size() && cast.orElseThrow() == BlockCast.IDENTITY;
            fields.add(NestedCasts.field(index, cast.orElseThrow()));
        }
        return Optional.of(unchanged ? BlockCast.IDENTITY : NestedCasts.row(fields));
    }
}
