package dev.trinopaimon.format.schema.rules;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.KnownOptions;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.schema.ColumnOptions;
import dev.trinopaimon.format.type.RowDataType;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

import static java.util.Locale.ENGLISH;

/**
 * The rules for single options, and for the columns that they name.
 */
final class OptionRules
{
    private static final Pattern UNSUPPORTED_FEATURE = Pattern.compile("blob(-descriptor|-view)?-field|blob\\.stored-descriptor-fields|(vector|video-frame)-field|vector\\.file\\.format|pk-.*\\.index\\.columns|fields\\..*\\.map\\.storage-layout");
    private static final Set<String> UNSUPPORTED_FLAGS = ImmutableSet.of("chain-table.enabled", "pk-clustering-override", "primary-key.nullable", "auto-create", "data-evolution.nested-field.enabled");
    private static final Pattern QUERY_OPTION = Pattern.compile("branch|incremental-(between|between-timestamp|to-auto-tag)|log\\.scan\\.timestamp-millis|scan\\.(bucket|snapshot-id|tag-name|version|watermark|timestamp|timestamp-millis|(file-)?creation-time-millis)");
    private static final Set<String> SCAN_MODES = ImmutableSet.of("default", "full", "latest-full", "latest");
    private static final Set<String> CODEC_KEYS = ImmutableSet.of("file.compression", "changelog-file.compression", "manifest.compression", "parquet.compression", "orc.compress", "avro.codec");
    private static final Set<String> CODECS = ImmutableSet.of("zstd", "zstandard", "snappy", "gzip", "zlib", "deflate", "lz4", "lz4_raw", "lzo", "brotli", "bzip2", "xz", "none", "null", "uncompressed");
    private static final Set<String> CATALOG_KEYS = ImmutableSet.of("path", "primary-key", "partition");

    private OptionRules() {}

    static void check(Definition table)
    {
        KnownOptions.ALL.forEach(table::find);
        ForeignOptions.PARSERS.forEach(table::find);
        table.options().forEach((key, value) -> {
            checkSupported(table, key, value);
            checkColumnsExist(table, key, value);
        });
        checkRetention(table);
        table.refuseIf(table.find("target-file-row-num", OptionValues::parseLong).orElse(1L) < 1, "target-file-row-num", "must be at least 1");
        table.refuseIf(table.has(CoreOptions.PRIMARY_BRANCH.key()) && table.has(CoreOptions.FALLBACK_BRANCH.key()), CoreOptions.PRIMARY_BRANCH.key(), "cannot be combined with 'scan.fallback-branch'");
    }

    private static void checkSupported(Definition table, String key, String value)
    {
        table.refuseIf(UNSUPPORTED_FEATURE.matcher(key).matches() || (UNSUPPORTED_FLAGS.contains(key) && table.isEnabled(key)), key, "is not supported");
        table.refuseIf(key.equals("type") && !value.equalsIgnoreCase("table"), key, "must be 'table'");
        table.refuseIf(key.equals("manifest.format") && !value.equalsIgnoreCase("avro"), key, "must be 'avro'");
        table.refuseIf(QUERY_OPTION.matcher(key).matches() || (key.equals("scan.mode") && !SCAN_MODES.contains(value.toLowerCase(ENGLISH))), key, "chooses what one query reads, and cannot be stored in a table");
        table.refuseIf(CODEC_KEYS.contains(key) && !CODECS.contains(value.toLowerCase(ENGLISH)), key, "has the invalid value '%s': no file format has such a codec".formatted(value));
        table.refuseIf(CATALOG_KEYS.contains(key), key, "is not stored as an option; use primary_key and partitioned_by, and leave the path to the catalog");
    }

    private static void checkColumnsExist(Definition table, String key, String value)
    {
        List<String> columns = new ArrayList<>(ColumnOptions.columnsInKey(key));
        // Paimon trims the names in only some of its lists
        boolean trimmed = key.equals(CoreOptions.SEQUENCE_FIELD.key()) || key.equals("clustering.columns") || ColumnOptions.fileIndexType(key).isPresent();
        ColumnOptions.columnsInValue(key, value).forEach(column -> columns.add(trimmed ? column.trim() : column));
        for (String column : columns) {
            table.refuseIf(table.schema().findField(column).isEmpty(), key, "needs the column '%s', which the table would not have".formatted(column));
        }
        if (key.startsWith("fields") && !key.equals(MergeRules.DEFAULT_FUNCTION)) {
            List<String> segments = Splitter.on('.').splitToList(key);
            table.refuseIf(columns.isEmpty(), key, "must have the form 'fields.<column>.<option>'");
            boolean intoRow = segments.size() > 3 && table.schema().findField(segments.get(1)).filter(field -> field.type() instanceof RowDataType).isPresent();
            table.refuseIf(intoRow, key, "cannot apply to a field within a row");
        }
    }

    private static void checkRetention(Definition table)
    {
        int min = table.get(ExpiryOptions.SNAPSHOTS_RETAINED_MIN);
        int max = table.find("snapshot.num-retained.max", OptionValues::parseInt).orElse(Integer.MAX_VALUE);
        checkRetainedRange(table, "snapshot", min, max);
        if (table.has("changelog.num-retained.min") || table.has("changelog.num-retained.max")) {
            checkRetainedRange(table, "changelog", table.find("changelog.num-retained.min", OptionValues::parseInt).orElse(min), table.find("changelog.num-retained.max", OptionValues::parseInt).orElse(max));
        }
    }

    private static void checkRetainedRange(Definition table, String prefix, int min, int max)
    {
        table.refuseIf(min < 1, prefix + ".num-retained.min", "must be at least 1");
        table.refuseIf(min > max, prefix + ".num-retained.max", "is %s, which is below the %s of '%s.num-retained.min'".formatted(max, min, prefix));
    }
}
