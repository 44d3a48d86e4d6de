package dev.trinopaimon.files.parquet;

import dev.trinopaimon.files.io.WriterFactory;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import org.apache.parquet.format.CompressionCodec;

import java.util.Optional;

record ParquetSettings(CompressionCodec codec, int zstdLevel, boolean dictionaries, long pageSize, int pageRows, long rowGroupSize, int rowGroupRows)
{
    // Smaller than Paimon's 128 MB: row groups are the unit of splits, and a writer holds one in memory
    private static final long DEFAULT_ROW_GROUP_SIZE = 64L << 20;
    private static final int DEFAULT_KEY_FILE_ROW_GROUP_ROWS = 500_000;
    private static final int DEFAULT_APPEND_FILE_ROW_GROUP_ROWS = 1_000_000;
    private static final long MAX_SIZE = 1L << 30;

    static ParquetSettings of(TableSemantics table, String codecName)
    {
        TableOptions options = table.options();
        String codec = options.find(FileOptions.PARQUET_CODEC).orElse(codecName);
        if (!PageCompressor.CODECS.containsKey(codec)) {
            throw WriterFactory.unsupportedCodec(table, "Parquet", codec, PageCompressor.CODECS.keySet());
        }
        Optional<Long> rowGroupSize = options.find(FileOptions.BLOCK_SIZE).or(() -> options.find(FileOptions.PARQUET_BLOCK_SIZE));
        int defaultRows = table.isKeyed() ? DEFAULT_KEY_FILE_ROW_GROUP_ROWS : DEFAULT_APPEND_FILE_ROW_GROUP_ROWS;
        return new ParquetSettings(
                PageCompressor.CODECS.get(codec),
                options.find(FileOptions.PARQUET_ZSTD_LEVEL).orElseGet(() -> options.get(FileOptions.ZSTD_LEVEL)),
                options.get(FileOptions.PARQUET_DICTIONARIES),
                Math.clamp(options.get(FileOptions.PARQUET_PAGE_SIZE), 1, MAX_SIZE),
                Math.max(1, options.get(FileOptions.PARQUET_PAGE_ROWS)),
                Math.clamp(rowGroupSize.orElse(DEFAULT_ROW_GROUP_SIZE), 1, MAX_SIZE),
                rowGroupSize.isPresent() ? Integer.MAX_VALUE : defaultRows);
    }
}
