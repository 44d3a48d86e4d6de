package dev.trinopaimon.reader.engine.function;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.airlift.slice.Slices;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.VarcharType;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/**
 * {@code listagg}: joins strings that are not blank.
 */
final class ListAggregation
        extends ObjectAccumulator<DynamicSliceOutput>
{
    private static final Slice SPACE = Slices.utf8Slice(" ");

    private final ValueBlock strings;
    private final Slice delimiter;
    private final boolean distinct;

    ListAggregation(Slice delimiter, boolean distinct, ValueBlock values, int keyCount)
    {
        super(VarcharType.VARCHAR, values, keyCount);
        this.strings = values;
        this.delimiter = requireNonNull(delimiter, "delimiter is null");
        this.distinct = distinct;
    }

    @Override
    DynamicSliceOutput read(int position)
    {
        Slice text = VarcharType.VARCHAR.getSlice(strings, position);
        return new DynamicSliceOutput(text.length()).appendBytes(text);
    }

    @Override
    void write(DynamicSliceOutput value, BlockBuilder output)
    {
        VarcharType.VARCHAR.writeSlice(output, value.slice());
    }

    @Override
    DynamicSliceOutput combine(DynamicSliceOutput older, DynamicSliceOutput newer)
    {
        if (newer == null || isBlank(newer.slice())) {
            return older;
        }
        if (older == null || isBlank(older.slice())) {
            return newer;
        }
        if (!distinct) {
            return older.appendBytes(delimiter).appendBytes(newer.slice());
        }
        Set<Slice> seen = new HashSet<>(split(older.slice()));
        for (Slice token : split(newer.slice())) {
            if (!isBlank(token) && seen.add(token)) {
                older.appendBytes(delimiter).appendBytes(token);
            }
        }
        return older;
    }

    private List<Slice> split(Slice text)
    {
        Slice separator = delimiter.length() == 0 ? SPACE : delimiter;
        List<Slice> tokens = new ArrayList<>();
        int start = 0;
        while (start < text.length()) {
            int found = text.indexOf(separator, start);
            int end = found < 0 ? text.length() : found;
            tokens.add(text.slice(start, end - start));
            start = end + separator.length();
        }
        return tokens;
    }

    private static boolean isBlank(Slice text)
    {
        int offset = 0;
        while (offset < text.length()) {
            int codePoint = SliceUtf8.tryGetCodePointAt(text, offset);
            if (codePoint < 0 || !Character.isWhitespace(codePoint)) {
                return false;
            }
            offset += SliceUtf8.lengthOfCodePoint(codePoint);
        }
        return true;
    }
}
