package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.RandomValues;
import org.apache.paimon.fileindex.FileIndexerFactoryUtils;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.RowType;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The options that decide how a table's files are encoded, cut, summarized and indexed.
 */
public final class RandomFileOptions
{
    private static final List<String> INDEX_TYPES = ImmutableList.of("bloom-filter", "bitmap", "bsi", "range-bitmap");

    // Parquet's LZ4_RAW is refused by name, so there are no rows to compare
    private static final Map<String, List<String>> CODECS = ImmutableMap.of(
            "parquet", ImmutableList.of("zstd", "snappy", "gzip", "lz4", "none"),
            "orc", ImmutableList.of("zstd", "snappy", "zlib", "lz4", "lzo", "none"),
            "avro", ImmutableList.of("zstd", "snappy", "deflate", "bzip2", "null"));

    private final Choices choose;
    private final List<String> formats;

    public RandomFileOptions(Choices choose)
    {
        this.choose = choose;
        this.formats = choose.oneIn(3) ? ImmutableList.of("parquet") : choose.some(CODECS.keySet(), 3);
    }

    public boolean usesAvro()
    {
        return formats.contains("avro");
    }

    /**
     * Paimon keeps at most microseconds in Avro files.
     */
    public List<DataType> scalarTypes()
    {
        return RandomValues.SCALAR_TYPES.stream().filter(type -> !usesAvro() || !type.is(DataTypeFamily.TIMESTAMP) || DataTypeChecks.getPrecision(type) <= 6).toList();
    }

    /**
     * Options for one commit, so that the files of a table differ.
     */
    public Map<String, String> nextEncoding()
    {
        Map<String, String> options = new LinkedHashMap<>();
        String format = choose.of(formats);
        options.put("file.format", format);
        options.put("file.compression", choose.of(CODECS.get(format)));
        options.put("metadata.stats-mode", choose.of("truncate(16)", "truncate(2)", "full", "full", "counts", "none"));
        options.put("metadata.stats-dense-store", choose.of("true", "false"));
        options.put("file-index.in-manifest-threshold", choose.of("1 b", "500 b", "1 mb"));
        options.put("file.suffix.include.compression", choose.of("true", "false"));
        options.put("parquet.enable.dictionary", choose.of("true", "false"));
        options.put("target-file-size", choose.of("1 kb", "128 mb"));
        options.put("target-file-row-num", choose.of("25", "400", "1000000"));
        if (!choose.oneIn(3)) {
            String rows = String.valueOf(choose.between(3, 40));
            options.put("parquet.block.size", choose.of("1024", "8192", "1048576"));
            options.put("parquet.page.row.count.limit", rows);
            options.put("parquet.page.size.row.check.min", rows);
            options.put("orc.stripe.row.count", choose.of(rows, "1500"));
            options.put("orc.row.index.stride", "1000");
            options.put("write.batch-size", rows);
        }
        return options;
    }

    public Map<String, String> nextIndexes(RowType columns)
    {
        Map<String, String> options = new LinkedHashMap<>();
        for (String index : INDEX_TYPES) {
            List<String> indexed = choose.some(columns.getFields().stream().filter(field -> canIndex(index, field.type())).map(DataField::name).toList(), 4);
            if (!indexed.isEmpty() && choose.oneIn(INDEX_TYPES.indexOf(index) < 2 ? 2 : 8)) {
                options.put(indexOption(index), String.join(",", indexed));
                if (index.equals("bloom-filter")) {
                    indexed.forEach(column -> options.put("file-index.bloom-filter.%s.items".formatted(column), "200"));
                }
                if (index.equals("bitmap")) {
                    indexed.forEach(column -> options.put("file-index.bitmap.%s.version".formatted(column), choose.of("1", "2")));
                }
            }
        }
        return options;
    }

    private static String indexOption(String index)
    {
        return "file-index.%s.columns".formatted(index);
    }

    private static boolean canIndex(String index, DataType type)
    {
        // Paimon accepts these definitions and then fails to write them; a bsi index fails on the least BIGINT
        boolean longDecimal = type instanceof DecimalType decimal && decimal.getPrecision() > 18;
        boolean nanoseconds = type.is(DataTypeFamily.TIMESTAMP) && DataTypeChecks.getPrecision(type) > 6;
        if ((index.equals("range-bitmap") && (longDecimal || nanoseconds)) || (index.equals("bsi") && (longDecimal || type.is(DataTypeRoot.BIGINT)))) {
            return false;
        }
        try {
            FileIndexerFactoryUtils.load(index).validate(type);
            return true;
        }
        catch (UnsupportedOperationException _) {
            return false;
        }
    }
}
