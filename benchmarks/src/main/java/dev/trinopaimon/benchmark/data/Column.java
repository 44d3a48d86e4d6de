package dev.trinopaimon.benchmark.data;

import static java.util.Locale.ENGLISH;

/**
 * The columns of the generated tables, in order.
 */
public enum Column
{
    ID,
    CUSTOMER,
    CATEGORY,
    REVISION,
    PRICE,
    SCORE,
    /**
     * Grows with the key: one second per key, from the epoch.
     */
    CREATED,
    NOTE;

    public String sqlName()
    {
        return name().toLowerCase(ENGLISH);
    }
}
