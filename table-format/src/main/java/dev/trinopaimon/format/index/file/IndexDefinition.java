package dev.trinopaimon.format.index.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.type.VarcharType;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * One index that a table's options ask for.
 *
 * @param name the column, or {@code column[key]} for the values of one key of a map
 * @param values picks the indexed values from a page with one channel per field
 */
record IndexDefinition(String name, String indexType, Function<Page, Block> values, Supplier<IndexBuilder> builder)
{
    private static final Pattern COLUMNS_OPTION = Pattern.compile("file-index\\.(.+)\\.columns");
    private static final Pattern MAP_ENTRY = Pattern.compile("([^\\[]*)\\[(.*)]");

    static List<IndexDefinition> allOf(TableSemantics table, List<DataField> columns)
    {
        ImmutableList.Builder<IndexDefinition> definitions = ImmutableList.builder();
        new TreeMap<>(table.options().values()).forEach((key, names) -> {
            Matcher option = COLUMNS_OPTION.matcher(key);
            if (option.matches()) {
                OptionValues.parseNames(names).stream().distinct().forEach(name -> of(table, columns, key, option.group(1), name).ifPresent(definitions::add));
            }
        });
        return definitions.build();
    }

    private static Optional<IndexDefinition> of(TableSemantics table, List<DataField> columns, String option, String indexType, String name)
    {
        if (!ImmutableSet.of(BloomFilterIndex.TYPE, BitmapIndexBuilder.TYPE, RangeBitmapBuilder.TYPE).contains(indexType)) {
            throw TableErrors.unsupported(table.name(), "write", "option '%s' asks for a file index of type '%s'; only bloom-filter, bitmap and range-bitmap are supported".formatted(option, indexType));
        }
        Matcher mapEntry = MAP_ENTRY.matcher(name);
        String column = mapEntry.matches() ? mapEntry.group(1) : name;
        DataField field = table.schema().findField(column).orElseThrow(() -> invalid(table, option, "there is no column '%s'".formatted(column)));
        int channel = columns.indexOf(field);
        if (channel < 0) {
            return Optional.empty();
        }

        DataType type = field.type();
        Function<Page, Block> values = page -> page.getBlock(channel);
        if (mapEntry.matches()) {
            if (!(type instanceof MapDataType map && StorageTypes.of(map.key()) instanceof VarcharType)) {
                throw invalid(table, option, "column '%s' is not a map with string keys".formatted(column));
            }
            Slice key = utf8Slice(mapEntry.group(2));
            type = map.value();
            values = page -> valuesOfKey(page.getBlock(channel), key);
        }

        Settings settings = new Settings(table.options(), name, column);
        if (type instanceof ScalarType scalar && indexType.equals(BloomFilterIndex.TYPE) && BloomFilterIndex.supports(scalar)) {
            int items = settings.get(FileOptions.BLOOM_FILTER_ITEMS);
            double rate = settings.get(FileOptions.BLOOM_FILTER_FALSE_POSITIVES);
            return Optional.of(new IndexDefinition(name, indexType, values, () -> BloomFilterIndex.create(scalar, items, rate)));
        }
        if (type instanceof ScalarType scalar && indexType.equals(BitmapIndexBuilder.TYPE) && BitmapIndexBuilder.supports(scalar)) {
            int version = settings.get(FileOptions.BITMAP_VERSION);
            long blockSize = settings.get(FileOptions.BITMAP_BLOCK_SIZE);
            return Optional.of(new IndexDefinition(name, indexType, values, () -> new BitmapIndexBuilder(scalar, version, blockSize)));
        }
        if (type instanceof ScalarType scalar && indexType.equals(RangeBitmapBuilder.TYPE) && RangeBitmapBuilder.supports(scalar)) {
            long chunkSize = settings.get(FileOptions.RANGE_BITMAP_CHUNK_SIZE);
            return Optional.of(new IndexDefinition(name, indexType, values, () -> new RangeBitmapBuilder(scalar, chunkSize)));
        }
        throw invalid(table, option, "'%s' of type %s cannot have a %s index".formatted(name, type, indexType));
    }

    private record Settings(TableOptions options, String name, String column)
    {
        <T> T get(TableOption<T> setting)
        {
            return options.find(setting.forColumn(name)).orElseGet(() -> options.get(setting.forColumn(column)));
        }
    }

    private static Block valuesOfKey(Block block, Slice key)
    {
        ColumnarMap maps = ColumnarMap.toColumnarMap(block);
        int[] positions = new int[block.getPositionCount()];
        Arrays.fill(positions, maps.getValuesBlock().getPositionCount());
        int entry = 0;
        for (int row = 0; row < positions.length; row++) {
            for (int end = entry + maps.getEntryCount(row); entry < end; entry++) {
                if (VarcharType.VARCHAR.getSlice(maps.getKeysBlock(), entry).equals(key)) {
                    positions[row] = entry;
                }
            }
        }
        return maps.getValuesBlock().copyWithAppendedNull().getPositions(positions, 0, positions.length);
    }

    private static TrinoException invalid(TableSemantics table, String option, String reason)
    {
        return new TrinoException(INVALID_TABLE_PROPERTY, "Invalid option '%s' of table %s: %s".formatted(option, table.name(), reason));
    }
}
