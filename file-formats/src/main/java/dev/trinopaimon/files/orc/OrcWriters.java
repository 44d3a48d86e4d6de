package dev.trinopaimon.files.orc;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.io.FormatWriter;
import dev.trinopaimon.files.io.WriterFactory;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import io.airlift.units.DataSize;
import io.trino.orc.OrcWriteValidation.OrcWriteValidationMode;
import io.trino.orc.OrcWriter;
import io.trino.orc.OrcWriterOptions;
import io.trino.orc.OrcWriterStats;
import io.trino.orc.metadata.ColumnMetadata;
import io.trino.orc.metadata.CompressionKind;
import io.trino.orc.metadata.OrcType;
import io.trino.spi.Page;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.Timestamps;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

public final class OrcWriters
        implements WriterFactory
{
    private static final Map<String, CompressionKind> CODECS = ImmutableMap.of(
            "zstd", CompressionKind.ZSTD,
            "zlib", CompressionKind.ZLIB,
            "snappy", CompressionKind.SNAPPY,
            "lz4", CompressionKind.LZ4,
            "none", CompressionKind.NONE);
    private static final long DEFAULT_STRIPE_SIZE = 64L << 20;
    private static final long MAX_STRIPE_SIZE = 1L << 30;
    // Each instance starts several histograms, which nobody reads
    private static final OrcWriterStats STATS = new OrcWriterStats();

    private final List<String> names;
    private final ColumnMetadata<OrcType> orcTypes;
    private final List<LeafConversion> conversions;
    private final CompressionKind codec;
    private final OrcWriterOptions options;

    public OrcWriters(TableSemantics table, List<DataField> fields, String codecName)
    {
        String name = table.options().find(FileOptions.ORC_CODEC).orElse(codecName);
        if (!CODECS.containsKey(name)) {
            throw WriterFactory.unsupportedCodec(table, "ORC", name, CODECS.keySet());
        }
        this.codec = CODECS.get(name);
        this.names = fields.stream().map(DataField::name).collect(toImmutableList());
        this.orcTypes = OrcSchemas.of(fields);
        this.conversions = fields.stream().map(field -> LeafConversion.of(field.type(), type -> conversionOf(table, field, type))).collect(toImmutableList());

        long stripeSize = table.options().find(FileOptions.BLOCK_SIZE).or(() -> table.options().find(FileOptions.ORC_STRIPE_SIZE)).orElse(DEFAULT_STRIPE_SIZE);
        stripeSize = Math.clamp(stripeSize, 2, MAX_STRIPE_SIZE);
        this.options = OrcWriterOptions.builder()
                .setWriterIdentification(OrcWriterOptions.WriterIdentification.TRINO)
                .setStripeMinSize(DataSize.ofBytes(stripeSize / 2))
                .setStripeMaxSize(DataSize.ofBytes(stripeSize))
                // Apache ORC takes a missing minimum to mean that all values are null, so long bounds must be cut, not dropped
                .setShouldCompactMinMax(true)
                .setMaxStringStatisticsLimit(DataSize.ofBytes(1024))
                .build();
    }

    @Override
    public FormatWriter newWriter(OutputStream output)
    {
        PaimonOrcSink sink = new PaimonOrcSink(output);
        OrcWriter writer = new OrcWriter(sink, names, Lists.transform(conversions, LeafConversion::type), orcTypes, codec, options, ImmutableMap.of(), false, OrcWriteValidationMode.BOTH, STATS);
        return new FormatWriter()
        {
            @Override
            public void write(Page page)
                    throws IOException
            {
                writer.write(LeafConversion.convert(conversions, page));
            }

            @Override
            public long estimatedFileSize()
            {
                return writer.getWrittenBytes() + writer.getBufferedBytes();
            }

            @Override
            public long retainedBytes()
            {
                return writer.getRetainedBytes();
            }

            @Override
            public void close()
                    throws IOException
            {
                sink.expectTail();
                writer.close();
            }
        };
    }

    private static Optional<LeafConversion> conversionOf(TableSemantics table, DataField field, ScalarType type)
    {
        if (type.kind() == ScalarKind.TIME) {
            return Optional.of(LeafConversion.ofValues(TimeType.TIME_MILLIS, IntegerType.INTEGER, picos -> (long) picos / Timestamps.PICOSECONDS_PER_MILLISECOND));
        }
        if (type.kind() == ScalarKind.TIMESTAMP || type.kind() == ScalarKind.TIMESTAMP_LTZ) {
            return Optional.of(OrcTimestampEncoding.conversion(table, field.name(), type));
        }
        return Optional.empty();
    }
}
