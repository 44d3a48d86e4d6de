package dev.trinopaimon.files.parquet;

import com.google.common.collect.ImmutableMap;
import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.gzip.JdkGzipHadoopStreams;
import io.airlift.compress.v3.hadoop.HadoopStreams;
import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.airlift.compress.v3.lz4.Lz4HadoopStreams;
import io.airlift.compress.v3.snappy.SnappyCompressor;
import io.airlift.compress.v3.zstd.ZstdCompressor;
import io.airlift.compress.v3.zstd.ZstdNativeCompressor;
import org.apache.parquet.format.CompressionCodec;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * Compresses the pages of one file.
 */
final class PageCompressor
{
    static final Map<String, CompressionCodec> CODECS = ImmutableMap.of(
            "zstd", CompressionCodec.ZSTD,
            "snappy", CompressionCodec.SNAPPY,
            "gzip", CompressionCodec.GZIP,
            "lz4", CompressionCodec.LZ4,
            "lz4_raw", CompressionCodec.LZ4_RAW,
            "none", CompressionCodec.UNCOMPRESSED,
            "uncompressed", CompressionCodec.UNCOMPRESSED);

    private final CompressionCodec codec;
    private final int zstdLevel;
    private final ByteSink scratch = new ByteSink();

    PageCompressor(CompressionCodec codec, int zstdLevel)
    {
        this.codec = codec;
        this.zstdLevel = zstdLevel;
    }

    long retainedBytes()
    {
        return sizeOf(scratch.array());
    }

    byte[] compress(ByteSink page)
            throws IOException
    {
        return switch (codec) {
            case UNCOMPRESSED -> Arrays.copyOf(page.array(), page.size());
            // Without its native library, zstd has only the default level
            case ZSTD -> compressBlock(ZstdNativeCompressor.isEnabled() ? new ZstdNativeCompressor(zstdLevel) : ZstdCompressor.create(), page);
            case SNAPPY -> compressBlock(SnappyCompressor.create(), page);
            case GZIP -> compressStream(new JdkGzipHadoopStreams(), page);
            case LZ4 -> compressStream(new Lz4HadoopStreams(), page);
            case LZ4_RAW -> compressBlock(Lz4Compressor.create(), page);
            case LZO, BROTLI -> throw new IllegalStateException("Unsupported codec: " + codec);
        };
    }

    private byte[] compressBlock(Compressor compressor, ByteSink page)
    {
        scratch.truncate(0);
        scratch.reserve(compressor.maxCompressedLength(page.size()));
        return Arrays.copyOf(scratch.array(), compressor.compress(page.array(), 0, page.size(), scratch.array(), 0, scratch.size()));
    }

    private static byte[] compressStream(HadoopStreams streams, ByteSink page)
            throws IOException
    {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream output = streams.createOutputStream(compressed)) {
            output.write(page.array(), 0, page.size());
        }
        return compressed.toByteArray();
    }
}
