package dev.trinopaimon.reader.evolution;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.RowBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TinyintType.TINYINT;

/**
 * Finds a stored number that a column's new type cannot hold, which would read as another number or as null.
 */
public final class NarrowedValues
{
    /**
     * @param values takes the numbers out of a block of the column
     */
    private record Narrowing(DataField column, UnaryOperator<Block> values, Type from, Type to)
    {
        /**
         * Lets the file's statistics rule out the row groups that fit.
         */
        TupleDomain<Integer> misfits()
        {
            if (!column.storageType().equals(from) || !isInteger(from) || !isInteger(to)) {
                return TupleDomain.all();
            }
            Type.Range range = to.getRange().orElseThrow();
            return TupleDomain.withColumnDomains(ImmutableMap.of(column.id(), Domain.create(ValueSet.ofRanges(Range.range(from, range.getMin(), true, range.getMax(), true)).complement(), false)));
        }
    }

    private NarrowedValues() {}

    /**
     * Returns what stands against reading the snapshot with the new types.
     */
    public static Optional<String> findMisfit(Table before, TableSemantics after, Snapshot snapshot)
    {
        List<Narrowing> narrowings = before.schema().fields().stream()
                .flatMap(column -> after.schema().findField(column.id()).stream().flatMap(changed -> find(column, UnaryOperator.identity(), column.type(), changed.type())))
                .collect(toImmutableList());
        if (narrowings.isEmpty()) {
            return Optional.empty();
        }
        for (BucketFiles bucket : SnapshotFiles.buckets(before, snapshot, _ -> true)) {
            for (LiveFile file : bucket.files()) {
                for (Narrowing narrowing : narrowings) {
                    if (!fileFits(before.files(), bucket.bucket(), file, narrowing)) {
                        return Optional.of("file %s holds a value of column '%s' that is out of range for %s".formatted(file.meta().fileName(), narrowing.column().name(), narrowing.to().getDisplayName()));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static Stream<Narrowing> find(DataField column, UnaryOperator<Block> values, DataType from, DataType to)
    {
        return switch (from) {
            case ArrayDataType array when to instanceof ArrayDataType target -> find(column, block -> ColumnarArray.toColumnarArray(values.apply(block)).getElementsBlock(), array.element(), target.element());
            case MapDataType map when to instanceof MapDataType target -> find(column, block -> ColumnarMap.toColumnarMap(values.apply(block)).getValuesBlock(), map.value(), target.value());
            case RowDataType row when to instanceof RowDataType target -> row.fields().stream().flatMap(field -> target.fields().stream()
                    .filter(changed -> changed.id() == field.id())
                    .flatMap(changed -> find(column, block -> RowBlock.getRowFieldsFromBlock(values.apply(block)).get(row.fields().indexOf(field)), field.type(), changed.type())));
            case ScalarType _ when mayOverflow(StorageTypes.of(from), StorageTypes.of(to)) -> Stream.of(new Narrowing(column, values, StorageTypes.of(from), StorageTypes.of(to)));
            default -> Stream.empty();
        };
    }

    private static boolean mayOverflow(Type from, Type to)
    {
        if (!isExact(to)) {
            return from.equals(DOUBLE) && to.equals(REAL);
        }
        return from.equals(REAL) || from.equals(DOUBLE) || (isExact(from) && !fits(largest(from), to));
    }

    private static boolean fileFits(TableFiles table, BucketId bucket, LiveFile file, Narrowing narrowing)
    {
        try (PageReader pages = DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), ImmutableList.of(narrowing.column()), narrowing.misfits()), ReadContext.onNode(table.memory(), table.name()))) {
            for (Optional<SourcePage> page = pages.nextPage(); page.isPresent(); page = pages.nextPage()) {
                if (page.orElseThrow().getPositionCount() > 0 && !allFit(narrowing.values().apply(page.orElseThrow().getBlock(0)), narrowing)) {
                    return false;
                }
            }
            return true;
        }
    }

    private static boolean allFit(Block block, Narrowing narrowing)
    {
        return IntStream.range(0, block.getPositionCount())
                .allMatch(position -> block.isNull(position) || number(narrowing.from(), block, position).map(number -> fits(number, narrowing.to())).orElse(narrowing.to().equals(REAL)));
    }

    /**
     * Empty for NaN and the infinities.
     */
    private static Optional<BigDecimal> number(Type type, Block block, int position)
    {
        return switch (type) {
            case DecimalType decimal -> Optional.of(Decimals.readBigDecimal(decimal, block, position));
            case RealType real -> Optional.of((double) real.getFloat(block, position)).filter(Double::isFinite).map(BigDecimal::new);
            case DoubleType _ -> Optional.of(type.getDouble(block, position)).filter(Double::isFinite).map(BigDecimal::new);
            default -> Optional.of(BigDecimal.valueOf(type.getLong(block, position)));
        };
    }

    private static boolean fits(BigDecimal number, Type type)
    {
        if (type.equals(REAL)) {
            return Float.isFinite(number.floatValue());
        }
        if (type instanceof DecimalType decimal) {
            return number.setScale(decimal.getScale(), RoundingMode.HALF_UP).abs().compareTo(largest(type)) <= 0;
        }
        BigDecimal whole = number.setScale(0, RoundingMode.DOWN);
        return whole.compareTo(largest(type)) <= 0 && whole.compareTo(BigDecimal.valueOf((long) type.getRange().orElseThrow().getMin())) >= 0;
    }

    private static BigDecimal largest(Type type)
    {
        if (type instanceof DecimalType decimal) {
            return new BigDecimal(BigInteger.TEN.pow(decimal.getPrecision()).subtract(BigInteger.ONE), decimal.getScale());
        }
        return BigDecimal.valueOf((long) type.getRange().orElseThrow().getMax());
    }

    private static boolean isExact(Type type)
    {
        return type instanceof DecimalType || isInteger(type);
    }

    private static boolean isInteger(Type type)
    {
        return ImmutableSet.<Type>of(TINYINT, SMALLINT, INTEGER, BIGINT).contains(type);
    }
}
