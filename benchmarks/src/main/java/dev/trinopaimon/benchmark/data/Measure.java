package dev.trinopaimon.benchmark.data;

import org.apache.paimon.data.InternalRow;

/**
 * An aggregate of one column that comes to a bigint, in SQL and over Paimon's rows.
 */
public enum Measure
{
    ID_SUM(Column.ID, "sum(id)"),
    ID_LENGTH_SUM(Column.ID, "sum(length(id))"),
    CUSTOMER_SUM(Column.CUSTOMER, "sum(customer)"),
    CATEGORY_LENGTH_SUM(Column.CATEGORY, "sum(length(category))"),
    REVISION_SUM(Column.REVISION, "sum(revision)"),
    PRICE_SUM(Column.PRICE, "CAST(sum(price) * 100 AS bigint)"),
    SCORE_MAX(Column.SCORE, "CAST(floor(max(score)) AS bigint)"),
    CREATED_MAX(Column.CREATED, "date_diff('millisecond', TIMESTAMP '1970-01-01 00:00:00', max(created))"),
    NOTE_LENGTH_SUM(Column.NOTE, "sum(length(note))");

    private final Column column;
    private final String sql;

    Measure(Column column, String sql)
    {
        this.column = column;
        this.sql = sql;
    }

    Column column()
    {
        return column;
    }

    String sql()
    {
        return "coalesce(%s, 0)".formatted(sql);
    }

    long valueOf(InternalRow row, int field)
    {
        return switch (this) {
            case ID_SUM -> row.getLong(field);
            case CUSTOMER_SUM, REVISION_SUM -> row.getInt(field);
            // All strings are ASCII
            case ID_LENGTH_SUM, CATEGORY_LENGTH_SUM, NOTE_LENGTH_SUM -> row.getString(field).getSizeInBytes();
            case PRICE_SUM -> row.getDecimal(field, 12, 2).toUnscaledLong();
            case SCORE_MAX -> (long) row.getDouble(field);
            case CREATED_MAX -> row.getTimestamp(field, 6).getMillisecond();
        };
    }

    // No value is negative, so both start from zero

    long combine(long left, long right)
    {
        return this == SCORE_MAX || this == CREATED_MAX ? Math.max(left, right) : left + right;
    }
}
