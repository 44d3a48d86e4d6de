package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.blocks.LeadingBits;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarType;
import io.airlift.slice.Slice;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

/**
 * Cuts overlapping files into key ranges of about equal size, from their metadata alone.
 */
public final class KeyRanges
{
    // A cut within this share of a range after the start of a file moves to that start
    private static final double SNAP_SHARE = 0.125;
    private static final int INTERPOLATED_BYTES = 7;

    private KeyRanges() {}

    /**
     * Returns at most {@code count} ranges that together hold every key once. They are cut on the largest run,
     * between its files or, taking a file's keys to be evenly spread, within them.
     */
    public static List<KeyRange> cut(TableFiles table, List<LiveFile> files, int count)
    {
        RowCodec codec = KeyRange.boundCodec(table.semantics());
        if (count <= 1 || files.isEmpty() || !allowsRanges(table.semantics(), files)) {
            return ImmutableList.of(KeyRange.ALL);
        }
        List<LiveFile> largestRun = Collections.max(Sections.runs(table, files), comparingLong(KeyRanges::rowCount));
        double rowsPerRange = (double) rowCount(largestRun) / count;

        ImmutableList.Builder<KeyRange> ranges = ImmutableList.builder();
        Optional<BinaryRow> low = Optional.empty();
        long rowsBefore = 0;
        int cuts = 1;
        for (LiveFile file : largestRun) {
            long rows = file.meta().rowCount();
            for (; cuts < count && cuts * rowsPerRange < rowsBefore + rows; cuts++) {
                double rowsIntoFile = cuts * rowsPerRange - rowsBefore;
                double fraction = rowsIntoFile < rowsPerRange * SNAP_SHARE ? 0 : rowsIntoFile / rows;
                Optional<BinaryRow> bound = interpolate(codec, file.meta(), fraction).map(value -> codec.encode(ImmutableList.of(Optional.of(value))));
                if (bound.isPresent() && codec.compare(bound.orElseThrow(), low.orElse(largestRun.getFirst().meta().minKey())) > 0) {
                    ranges.add(new KeyRange(low, bound));
                    low = bound;
                }
            }
            rowsBefore += rows;
        }
        return ranges.add(new KeyRange(low, Optional.empty())).build();
    }

    /**
     * A filter on the first key column that every key of the files passes. It lets other files skip the keys outside them.
     */
    public static TupleDomain<Integer> covering(TableSemantics table, List<LiveFile> files)
    {
        if (!allowsRanges(table, files)) {
            return TupleDomain.all();
        }
        RowCodec codec = KeyRange.boundCodec(table);
        DataField field = codec.fields().getFirst();
        List<Range> ranges = files.stream()
                .map(file -> Range.range(field.storageType(), codec.value(file.meta().minKey(), 0).orElseThrow(), true, codec.value(file.meta().maxKey(), 0).orElseThrow(), true))
                .collect(toImmutableList());
        return TupleDomain.withColumnDomains(ImmutableMap.of(field.id(), Domain.create(ValueSet.ofRanges(ranges), false)));
    }

    /**
     * Whether a filter made from the files' bounds finds all their keys. Filters order floating-point zeros and NaN differently
     * from keys. ORC trims and cuts text and shifts some timestamps, so a key can read as one outside its file's bounds.
     */
    public static boolean allowsRanges(TableSemantics table, List<LiveFile> files)
    {
        ScalarType type = (ScalarType) table.keyCodec().fields().getFirst().type();
        boolean orc = files.stream().anyMatch(file -> file.meta().isOrc());
        return switch (type.kind()) {
            case FLOAT, DOUBLE -> false;
            case CHAR, TIMESTAMP, TIMESTAMP_LTZ -> !orc;
            case VARCHAR -> !orc || type.precision() == ScalarType.UNBOUNDED;
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL, BINARY, VARBINARY, DATE, TIME -> true;
        };
    }

    private static Optional<Object> interpolate(RowCodec codec, DataFileMeta file, double fraction)
    {
        return codec.value(file.minKey(), 0).map(min -> {
            Object max = codec.value(file.maxKey(), 0).orElseThrow();
            if (fraction == 0) {
                return min;
            }
            return switch (((ScalarType) codec.fields().getFirst().type()).kind()) {
                case TINYINT, SMALLINT, INT, BIGINT, DATE -> between((Long) min, (Long) max, fraction);
                case DECIMAL -> min instanceof Long unscaled ? between(unscaled, (Long) max, fraction) : min;
                case CHAR, VARCHAR -> between((Slice) min, (Slice) max, fraction, true);
                case BINARY, VARBINARY -> between((Slice) min, (Slice) max, fraction, false);
                case TIMESTAMP, TIMESTAMP_LTZ -> {
                    Type type = codec.fields().getFirst().storageType();
                    yield new EpochTime(between(EpochTime.fromNative(type, min).millis(), EpochTime.fromNative(type, max).millis(), fraction), 0).toNative(type);
                }
                case BOOLEAN, FLOAT, DOUBLE, TIME -> min;
            };
        });
    }

    private static long between(long min, long max, double fraction)
    {
        return Math.clamp((long) (min * (1 - fraction) + max * fraction), min, max);
    }

    private static Slice between(Slice min, Slice max, double fraction, boolean text)
    {
        int shared = LeadingBits.sharedBytes(min, max);
        byte[] low = Arrays.copyOf(min.getBytes(), shared + INTERPOLATED_BYTES);
        byte[] high = Arrays.copyOf(max.getBytes(), shared + INTERPOLATED_BYTES);
        // Text keys are mostly numbers or hexadecimal ids, which use few of the byte values
        String alphabet = Stream.of("0123456789", "0123456789abcdef", "0123456789ABCDEF")
                .filter(digits -> text && IntStream.range(shared, low.length).allMatch(index -> isDigit(digits, low[index]) && isDigit(digits, high[index])))
                .findFirst()
                .orElseGet(() -> IntStream.range(0, text ? 128 : 256).mapToObj(Character::toString).collect(joining()));
        long number = between(toNumber(low, shared, alphabet), Math.max(toNumber(low, shared, alphabet), toNumber(high, shared, alphabet)), fraction);
        for (int index = low.length - 1; index >= shared; index--) {
            low[index] = (byte) alphabet.charAt((int) (number % alphabet.length()));
            number /= alphabet.length();
        }
        Slice bound = wrappedBuffer(low);
        // File readers turn text bounds into strings, which must not change them
        return text && !utf8Slice(bound.toStringUtf8()).equals(bound) ? min : bound;
    }

    private static boolean isDigit(String digits, byte value)
    {
        return value == 0 || digits.indexOf(value) >= 0;
    }

    private static long toNumber(byte[] bytes, int start, String alphabet)
    {
        long number = 0;
        for (int index = start; index < bytes.length; index++) {
            int digit = alphabet.indexOf(Byte.toUnsignedInt(bytes[index]));
            number = number * alphabet.length() + (digit >= 0 || bytes[index] == 0 ? Math.max(0, digit) : alphabet.length() - 1);
        }
        return number;
    }

    private static long rowCount(List<LiveFile> run)
    {
        return run.stream().mapToLong(file -> file.meta().rowCount()).sum();
    }
}
