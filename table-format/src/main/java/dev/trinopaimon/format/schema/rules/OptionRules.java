package dev.trinopaimon.format.schema.rules;

import com.google.common.base.Splitter;
import dev.trinopaimon.format.options.ColumnSyntax;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.MergeOptions;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.options.SecretOptions;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOption.Trait;
import dev.trinopaimon.format.schema.ColumnOptions;
import dev.trinopaimon.format.type.RowDataType;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.stream.Stream;

/**
 * The rules for single options, and for the columns that they name.
 */
final class OptionRules
{
    private OptionRules() {}

    static void check(Definition table)
    {
        table.options().forEach((key, value) -> {
            OptionTable.find(key).ifPresent(option -> checkValue(table, option, key, value));
            checkColumnsExist(table, key, value);
        });
        checkRetention(table);
        checkTimePattern(table);
        table.refuseIf(table.has(CoreOptions.PRIMARY_BRANCH) && table.has(CoreOptions.FALLBACK_BRANCH), CoreOptions.PRIMARY_BRANCH, "cannot be combined with 'scan.fallback-branch'");
    }

    private static void checkValue(Definition table, TableOption<?> option, String key, String value)
    {
        table.refuseIf(option.is(Trait.PER_QUERY), key, "chooses what one query reads, and cannot be stored in a table");
        table.refuseIf(option.is(Trait.NOT_AN_OPTION), key, "is not stored as an option; use primary_key and partitioned_by, and leave the path to the catalog");
        try {
            boolean isDefault = Optional.of(option.type().parseNew(value)).equals(option.defaultValue());
            table.refuseIf(option.is(Trait.DEFAULT_ONLY) && !isDefault, key, "is not supported" + option.defaultText().map(": it must be '%s'"::formatted).orElse(""));
        }
        catch (IllegalArgumentException e) {
            table.refuse(key, "has the invalid value '%s': %s".formatted(SecretOptions.mask(key, value), e.getMessage()));
        }
    }

    private static void checkColumnsExist(Definition table, String key, String value)
    {
        List<String> columns = new ArrayList<>(ColumnOptions.columnsInKey(key));
        // Paimon trims the names in only some of its lists
        boolean trimmed = Stream.of(CoreOptions.SEQUENCE_FIELD, FileOptions.CLUSTERING_COLUMNS).anyMatch(option -> OptionTable.isOf(option, key)) || ColumnOptions.fileIndexType(key).isPresent();
        ColumnOptions.columnsInValue(key, value).forEach(column -> columns.add(trimmed ? column.trim() : column));
        for (String column : columns) {
            table.refuseIf(table.schema().findField(column).isEmpty(), key, "needs the column '%s', which the table would not have".formatted(column));
        }
        if (key.startsWith("fields") && !key.equals(MergeOptions.DEFAULT_AGGREGATE_FUNCTION.key())) {
            List<String> segments = Splitter.on('.').splitToList(key);
            table.refuseIf(columns.isEmpty(), key, "must have the form 'fields.<column>.<option>'");
            boolean intoRow = segments.size() > 3 && table.schema().findField(segments.get(1)).filter(field -> field.type() instanceof RowDataType).isPresent();
            table.refuseIf(intoRow, key, "cannot apply to a field within a row");
        }
    }

    /**
     * With any other placeholder, no partition would ever expire.
     */
    private static void checkTimePattern(Definition table)
    {
        ColumnSyntax.PLACEHOLDERS.mentionsIn(table.find(ExpiryOptions.PARTITION_TIMESTAMP_PATTERN).orElse("")).results()
                .map(MatchResult::group)
                .filter(mention -> table.schema().partitionKeys().stream().noneMatch(mention::startsWith))
                .forEach(mention -> table.refuse(ExpiryOptions.PARTITION_TIMESTAMP_PATTERN.key(), "names no partition column in '$%s'".formatted(mention)));
    }

    private static void checkRetention(Definition table)
    {
        int min = table.get(ExpiryOptions.SNAPSHOTS_RETAINED_MIN);
        int max = table.get(ExpiryOptions.SNAPSHOTS_RETAINED_MAX);
        checkRetainedRange(table, "snapshot", min, max);
        if (table.has(ExpiryOptions.CHANGELOGS_RETAINED_MIN) || table.has(ExpiryOptions.CHANGELOGS_RETAINED_MAX)) {
            checkRetainedRange(table, "changelog", table.find(ExpiryOptions.CHANGELOGS_RETAINED_MIN).orElse(min), table.find(ExpiryOptions.CHANGELOGS_RETAINED_MAX).orElse(max));
        }
    }

    private static void checkRetainedRange(Definition table, String prefix, int min, int max)
    {
        table.refuseIf(min < 1, prefix + ".num-retained.min", "must be at least 1");
        table.refuseIf(min > max, prefix + ".num-retained.max", "is %s, which is below the %s of '%s.num-retained.min'".formatted(max, min, prefix));
    }
}
