package dev.trinopaimon.files.orc;

import io.airlift.compress.v3.lzo.LzoDecompressor;
import io.airlift.slice.Slice;
import io.trino.orc.OrcDataSource;
import io.trino.orc.OrcDataSourceId;
import io.trino.orc.OrcDecompressor;
import io.trino.orc.metadata.CompressionKind;
import io.trino.orc.metadata.Footer;
import io.trino.orc.metadata.Metadata;
import io.trino.orc.metadata.OrcMetadataReader;
import io.trino.orc.metadata.PostScript.HiveWriterVersion;
import io.trino.orc.stream.OrcChunkLoader;
import io.trino.orc.stream.OrcInputStream;
import io.trino.spi.TrinoException;
import org.apache.orc.OrcProto;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.lang.Math.toIntExact;

/**
 * The metadata at the end of an ORC file. Trino's own way in would refuse LZO, and hides the writer's zone.
 */
record OrcTail(Footer footer, Metadata metadata, Optional<OrcDecompressor> decompressor, HiveWriterVersion writerVersion)
{
    private static final int EXPECTED_BYTES = 16 * 1024;

    static OrcTail read(OrcDataSource source, OrcMetadataReader reader)
            throws IOException
    {
        Slice tail = source.readTail(EXPECTED_BYTES);
        int scriptEnd = tail.length() - 1;
        int scriptLength = scriptEnd < 0 ? 0 : tail.getUnsignedByte(scriptEnd);
        checkArgument(scriptLength > 0 && scriptLength <= scriptEnd, "it does not end like an ORC file");
        OrcProto.PostScript script = OrcProto.PostScript.parseFrom(tail.getBytes(scriptEnd - scriptLength, scriptLength));
        long length = script.getMetadataLength() + script.getFooterLength() + scriptLength + 1;
        checkArgument(script.hasFooterLength() && length <= source.getEstimatedSize(), "it does not end like an ORC file");
        tail = length <= tail.length() ? tail.slice(tail.length() - (int) length, (int) length) : source.readTail(toIntExact(length));

        Optional<OrcDecompressor> decompressor = decompressor(source.getId(), script);
        HiveWriterVersion version = script.getWriterVersion() == 0 ? HiveWriterVersion.ORIGINAL : HiveWriterVersion.ORC_HIVE_8732;
        int metadataLength = toIntExact(script.getMetadataLength());
        try (InputStream metadata = open(source, tail.slice(0, metadataLength), decompressor);
                InputStream footer = open(source, tail.slice(metadataLength, toIntExact(script.getFooterLength())), decompressor)) {
            return new OrcTail(reader.readFooter(version, footer), reader.readMetadata(version, metadata), decompressor, version);
        }
    }

    private static InputStream open(OrcDataSource source, Slice bytes, Optional<OrcDecompressor> decompressor)
    {
        return new OrcInputStream(OrcChunkLoader.create(source.getId(), bytes, decompressor, newSimpleAggregatedMemoryContext()));
    }

    private static Optional<OrcDecompressor> decompressor(OrcDataSourceId id, OrcProto.PostScript script)
            throws IOException
    {
        int blockSize = toIntExact(script.getCompressionBlockSize());
        return switch (script.getCompression()) {
            case NONE, ZLIB, SNAPPY, LZ4, ZSTD -> OrcDecompressor.createOrcDecompressor(id, CompressionKind.valueOf(script.getCompression().name()), blockSize);
            case LZO -> Optional.of((input, offset, length, output) -> {
                byte[] buffer = output.initialize(blockSize);
                return new LzoDecompressor().decompress(input, offset, length, buffer, 0, buffer.length);
            });
            case BROTLI -> throw new TrinoException(NOT_SUPPORTED, "ORC codec BROTLI is not supported");
        };
    }
}
