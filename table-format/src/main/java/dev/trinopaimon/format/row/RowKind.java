package dev.trinopaimon.format.row;

/**
 * The values of {@code _VALUE_KIND}, as bytes because they live in blocks.
 */
public final class RowKind
{
    public static final byte INSERT = 0;
    public static final byte UPDATE_BEFORE = 1;
    public static final byte UPDATE_AFTER = 2;
    public static final byte DELETE = 3;

    private RowKind() {}

    public static boolean isRetraction(byte kind)
    {
        return (kind & 1) != 0;
    }
}
