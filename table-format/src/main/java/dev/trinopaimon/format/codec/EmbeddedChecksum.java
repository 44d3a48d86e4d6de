package dev.trinopaimon.format.codec;

import io.airlift.slice.Slice;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;

import static io.airlift.slice.Slices.utf8Slice;

/**
 * A checksum for bytes that the format gives none, kept in a text field which other readers ignore. The text is a random
 * prefix, by which it is found among the bytes, and the CRC-32 of all bytes but its own digits.
 */
public final class EmbeddedChecksum
{
    private static final int PREFIX_LENGTH = 16;
    private static final int DIGITS = 8;

    private EmbeddedChecksum() {}

    public static String newPlaceholder()
    {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + "0".repeat(DIGITS);
    }

    /**
     * Fills in the placeholder, which the content holds.
     */
    public static void seal(Slice content, String placeholder)
    {
        int offset = offsetOfDigits(content, placeholder);
        content.setBytes(offset, utf8Slice(digits(content, offset)));
    }

    public static boolean matches(Slice content, String text)
    {
        int offset = offsetOfDigits(content, text);
        return text.length() == PREFIX_LENGTH + DIGITS && offset >= PREFIX_LENGTH && text.endsWith(digits(content, offset));
    }

    private static int offsetOfDigits(Slice content, String text)
    {
        return content.indexOf(utf8Slice(text)) + PREFIX_LENGTH;
    }

    private static String digits(Slice content, int offset)
    {
        CRC32 checksum = new CRC32();
        checksum.update(content.toByteBuffer(0, offset));
        checksum.update(content.toByteBuffer(offset + DIGITS, content.length() - offset - DIGITS));
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }
}
