package dev.trinopaimon.format.options;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The ways in which an option names columns.
 */
public enum ColumnSyntax
{
    /**
     * {@code a}
     */
    NAME("(?s).+"),
    /**
     * {@code a,b}
     */
    LIST("[^,]+"),
    /**
     * {@code a,m[key]}, where a map may be followed by one of its keys
     */
    INDEXED_LIST("(?<=^|,)[^,\\[]+"),
    /**
     * {@code x,y}: fields of the rows within the column that the option's key names
     */
    NESTED_FIELDS("[^,]+"),
    /**
     * {@code a,r.x}, as Parquet and ORC name nested columns
     */
    PATHS("[^,]+"),
    /**
     * {@code $year-$month}, where only the table's columns tell where a name ends
     */
    PLACEHOLDERS("(?<=\\$)[^$]+"),
    /**
     * {@code a=1,b=2;a=3}
     */
    ASSIGNMENTS("(?<=^|[,;])[^,;=]+(?==)"),
    /**
     * A Flink SQL expression: one name, or names between backticks. They may be computed columns, which the schema lacks.
     */
    EXPRESSION("(?<=`)[^`]+(?=`)|^[^`]+$");

    private final Pattern mention;

    ColumnSyntax(String mention)
    {
        this.mention = Pattern.compile(mention);
    }

    /**
     * Finds each part of the text that names a column.
     */
    public Matcher mentionsIn(String text)
    {
        return mention.matcher(text);
    }
}
