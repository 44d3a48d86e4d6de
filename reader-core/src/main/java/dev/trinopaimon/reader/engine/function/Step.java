package dev.trinopaimon.reader.engine.function;

/**
 * What a record does to a column, as bits of a byte. A record without any is skipped.
 */
public final class Step
{
    /**
     * The record's value replaces the folded one, before any other bit is applied.
     */
    public static final byte REPLACE = 1;
    public static final byte ADD = 2;
    public static final byte RETRACT = 4;
    /**
     * Qualifies {@link #ADD} and {@link #RETRACT}: the column's sequence group has already seen a newer record.
     */
    public static final byte OLDER = 8;

    private Step() {}
}
