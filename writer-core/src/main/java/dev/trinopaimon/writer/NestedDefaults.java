package dev.trinopaimon.writer;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import dev.trinopaimon.reader.cast.Casts;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Objects.requireNonNull;
import static java.util.regex.Pattern.CASE_INSENSITIVE;

/**
 * Applies the defaults of array, map and row columns. The engine knows only scalar defaults and sends NULL for an
 * omitted column, so these replace any NULL, as they do in Paimon's writers.
 */
public final class NestedDefaults
{
    private static final Pattern ARRAY = Pattern.compile("\\[(.*)]|ARRAY\\s*\\((.*)\\)", CASE_INSENSITIVE);
    private static final Pattern MAP = Pattern.compile("\\{(.*)}|MAP\\s*\\((.*)\\)", CASE_INSENSITIVE);
    private static final Pattern ROW = Pattern.compile("\\{(.*)}|STRUCT\\s*\\((.*)\\)", CASE_INSENSITIVE);
    private static final String NULL = "null";

    private final TableSemantics table;

    public NestedDefaults(TableSemantics table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    /**
     * @param rows one channel per field of the table, in storage types
     */
    public Page apply(Page rows)
    {
        Block[] blocks = new Block[rows.getChannelCount()];
        Arrays.setAll(blocks, channel -> fill(table.schema().fields().get(channel), rows.getBlock(channel)));
        return new Page(rows.getPositionCount(), blocks);
    }

    private Block fill(DataField field, Block values)
    {
        int count = values.getPositionCount();
        if (field.defaultValue().isEmpty() || field.type() instanceof ScalarType || IntStream.range(0, count).noneMatch(values::isNull)) {
            return values;
        }
        Block defaultValue = parse(field, field.defaultValue().orElseThrow());
        BlockBuilder filled = field.storageType().createBlockBuilder(null, count);
        for (int position = 0; position < count; position++) {
            boolean absent = values.isNull(position);
            filled.appendBlockRange(absent ? defaultValue : values, absent ? 0 : position, 1);
        }
        return filled.build();
    }

    private Block parse(DataField field, String text)
    {
        try {
            // Paimon has no one rule for these: its maps drop them, and its arrays and rows need not
            checkArgument(!text.contains("\"") && !text.contains("\\"), "it has a double quote or a backslash");
            String value = (text.matches("'.*'") ? text.substring(1, text.length() - 1) : text).trim();
            BlockBuilder output = field.storageType().createBlockBuilder(null, 1);
            write(field.type(), value.equalsIgnoreCase(NULL) ? NULL : value, output);
            return output.build();
        }
        catch (IllegalArgumentException | TrinoException e) {
            throw TableErrors.unsupported(table.name(), "write", "column '%s' needs a value, because its default %s cannot be applied: %s".formatted(field.name(), text, e.getMessage()));
        }
    }

    private void write(DataType type, String text, BlockBuilder output)
    {
        if (text.equals(NULL)) {
            output.appendNull();
            return;
        }
        switch (type) {
            case ScalarType scalar -> writeNativeValue(StorageTypes.of(scalar), output, Casts.parse(text, scalar, table.zone()).orElse(null));
            case ArrayDataType array -> ((ArrayBlockBuilder) output).buildEntry(elements -> items(ARRAY, text).forEach(item -> write(array.element(), item, elements)));
            case MapDataType map -> ((MapBlockBuilder) output).strict().buildEntry((keys, values) -> {
                for (List<String> entry : entries(text)) {
                    checkArgument(entry.size() == 2 && !entry.getFirst().equals(NULL), "%s is not a key and a value", entry);
                    write(map.key(), entry.getFirst(), keys);
                    write(map.value(), entry.getLast(), values);
                }
            });
            case RowDataType row -> ((RowBlockBuilder) output).buildEntry(fields -> {
                List<String> items = items(ROW, text);
                checkArgument(items.isEmpty() || items.size() == fields.size(), "%s does not have %s fields", text, fields.size());
                for (int field = 0; field < fields.size(); field++) {
                    write(row.fields().get(field).type(), items.isEmpty() ? NULL : items.get(field), fields.get(field));
                }
            });
            case MultisetDataType _, VariantDataType _, BlobDataType _, OpaqueType _ -> throw new IllegalArgumentException("type %s has no text form".formatted(type));
        }
    }

    private static List<List<String>> entries(String map)
    {
        List<String> items = items(MAP, map);
        return map.startsWith("{") ? items.stream().map(Splitter.on("->").limit(2).trimResults()::splitToList).collect(toImmutableList()) : Lists.partition(items, 2);
    }

    /**
     * Cuts the inside of a value at the commas that no further bracket encloses.
     */
    private static List<String> items(Pattern form, String text)
    {
        Matcher matcher = form.matcher(text);
        checkArgument(matcher.matches(), "%s does not have the form of its type", text);
        String inside = matcher.group(matcher.start(1) >= 0 ? 1 : 2);
        if (inside.isBlank()) {
            return ImmutableList.of();
        }
        List<String> items = new ArrayList<>();
        int start = 0;
        int depth = 0;
        for (int index = 0; index < inside.length(); index++) {
            char character = inside.charAt(index);
            if ("[{(".indexOf(character) >= 0) {
                depth++;
            }
            else if ("]})".indexOf(character) >= 0) {
                depth = Math.max(0, depth - 1);
            }
            else if (character == ',' && depth == 0) {
                items.add(inside.substring(start, index).trim());
                start = index + 1;
            }
        }
        items.add(inside.substring(start).trim());
        checkArgument(!items.contains(""), "%s has an empty item", text);
        return items;
    }
}
