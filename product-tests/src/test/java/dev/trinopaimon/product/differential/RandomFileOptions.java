package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.RandomDocuments;
import dev.trinopaimon.format.testing.RandomValues;
import org.apache.paimon.fileindex.FileIndexerFactoryUtils;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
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

    private static final Map<String, List<String>> CODECS = ImmutableMap.of(
            "parquet", ImmutableList.of("zstd", "snappy", "gzip", "lz4", "lz4_raw", "none"),
            "orc", ImmutableList.of("zstd", "snappy", "zlib", "lz4", "lzo", "none"),
            "avro", ImmutableList.of("zstd", "snappy", "deflate", "bzip2", "null"));

    private static final List<DataType> VECTOR_ELEMENTS = ImmutableList.of(DataTypes.FLOAT(), DataTypes.DOUBLE(), DataTypes.BOOLEAN(), DataTypes.TINYINT(), DataTypes.SMALLINT(), DataTypes.INT(), DataTypes.BIGINT());

    private final Choices choose;
    private final List<String> formats;

    public RandomFileOptions(Choices choose)
    {
        this(choose, choose.oneIn(3) ? ImmutableList.of("parquet") : choose.some(CODECS.keySet(), 3));
    }

    public RandomFileOptions(Choices choose, List<String> formats)
    {
        this.choose = choose;
        this.formats = ImmutableList.copyOf(formats);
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
     * Only Parquet holds variants, and ORC holds no vectors.
     */
    public List<DataType> opaqueTypes()
    {
        if (formats.contains("orc")) {
            return ImmutableList.of();
        }
        DataType vector = DataTypes.VECTOR(choose.between(1, 4), choose.of(VECTOR_ELEMENTS));
        return usesAvro() ? ImmutableList.of(vector) : ImmutableList.of(vector, DataTypes.VARIANT(), DataTypes.VARIANT());
    }

    /**
     * Leaves the variants of a commit plain, or shreds them by a schema or by a sample.
     */
    public Map<String, String> nextShredding(RowType columns)
    {
        List<String> variants = columns.getFields().stream().filter(field -> field.type().is(DataTypeRoot.VARIANT)).map(DataField::name).toList();
        return switch (choose.between(variants.isEmpty() ? 1 : 0, 2)) {
            case 0 -> ImmutableMap.of("variant.shreddingSchema", RandomDocuments.shreddingSchema(variants));
            case 1 -> ImmutableMap.of("variant.inferShreddingSchema", "true");
            default -> ImmutableMap.of();
        };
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
            if (!indexed.isEmpty() && choose.oneIn(index.equals("bsi") ? 4 : 2)) {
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
