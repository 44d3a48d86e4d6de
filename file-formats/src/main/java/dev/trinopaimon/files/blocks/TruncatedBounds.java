package dev.trinopaimon.files.blocks;

import io.airlift.slice.Slice;

import java.util.Optional;

import static io.airlift.slice.Slices.utf8Slice;

/**
 * Short bounds for strings, counted in code points, and for binaries, counted in bytes.
 */
public final class TruncatedBounds
{
    private TruncatedBounds() {}

    public static Slice lower(Slice value, int length, boolean text)
    {
        if (value.length() <= length) {
            return value;
        }
        int end = text ? offsetOfCodePoint(value, length) : length;
        return value.slice(0, end);
    }

    /**
     * Returns empty if no value of that length is as great.
     */
    public static Optional<Slice> upper(Slice value, int length, boolean text)
    {
        Slice prefix = lower(value, length, text);
        if (prefix.length() == value.length()) {
            return Optional.of(value);
        }
        return text ? raiseText(prefix) : raiseBytes(prefix);
    }

    private static int offsetOfCodePoint(Slice value, int codePoint)
    {
        int seen = 0;
        for (int offset = 0; offset < value.length(); offset++) {
            boolean continuation = (value.getByte(offset) & 0xC0) == 0x80;
            if (!continuation && seen++ == codePoint) {
                return offset;
            }
        }
        return value.length();
    }

    private static Optional<Slice> raiseText(Slice prefix)
    {
        String text = prefix.toStringUtf8();
        if (!utf8Slice(text).equals(prefix)) {
            return raiseBytes(prefix);
        }
        int[] codePoints = text.codePoints().toArray();
        for (int index = codePoints.length - 1; index >= 0; index--) {
            if (codePoints[index] < Character.MAX_CODE_POINT) {
                codePoints[index] = codePoints[index] + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : codePoints[index] + 1;
                return Optional.of(utf8Slice(new String(codePoints, 0, index + 1)));
            }
        }
        return Optional.empty();
    }

    private static Optional<Slice> raiseBytes(Slice prefix)
    {
        for (int index = prefix.length() - 1; index >= 0; index--) {
            if (prefix.getUnsignedByte(index) < 0xFF) {
                Slice raised = prefix.copy(0, index + 1);
                raised.setByte(index, prefix.getUnsignedByte(index) + 1);
                return Optional.of(raised);
            }
        }
        return Optional.empty();
    }
}
