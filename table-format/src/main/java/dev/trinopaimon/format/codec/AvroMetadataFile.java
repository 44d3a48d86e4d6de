package dev.trinopaimon.format.codec;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.util.Locale.ENGLISH;
import static org.apache.avro.file.DataFileConstants.SYNC_SIZE;

/**
 * The Avro container of manifests, manifest lists and index manifests, held in memory.
 */
public final class AvroMetadataFile
{
    // The format records no size or count of an index manifest, so only this tells that one was cut between two blocks
    private static final String CHECKSUM_KEY = "trino-paimon.checksum";

    private AvroMetadataFile() {}

    public static <T> List<T> read(byte[] content, Function<MetadataRecord, T> decoder)
            throws IOException
    {
        AvroLengths.checkHeader(new ByteArrayInputStream(content), content.length);
        ImmutableList.Builder<T> records = ImmutableList.builder();
        try (DataFileReader<Object> reader = new DataFileReader<>(new SeekableByteArrayInput(content), new AvroMetadataReader())) {
            String checksum = reader.getMetaString(CHECKSUM_KEY);
            checkArgument(checksum == null || EmbeddedChecksum.matches(wrappedBuffer(content), checksum), "its checksum does not match");
            // Avro takes a cut inside a block for the end of the file
            InputStream blocks = new ByteArrayInputStream(content);
            blocks.skipNBytes(reader.previousSync());
            long expected = 0;
            while (blocks.available() > 0) {
                expected += AvroLengths.skipBlock(blocks, blocks.available());
            }
            // It also reports the end at each empty block, which Avro's C++ library writes
            for (int emptyBlocks = 0; emptyBlocks <= content.length / SYNC_SIZE && reader.previousSync() < content.length; emptyBlocks++) {
                while (reader.hasNext()) {
                    records.add(decoder.apply(MetadataRecord.of(reader.next())));
                    expected--;
                }
            }
            checkArgument(expected == 0, "it lacks %s of its records", expected);
        }
        return records.build();
    }

    /**
     * Writes records until they run out or the file reaches the target size.
     */
    public static byte[] write(Schema schema, CodecFactory codec, Iterator<GenericRecord> records, long targetSize)
            throws IOException
    {
        return write(schema, codec, ImmutableMap.of(), records, targetSize);
    }

    public static byte[] write(Schema schema, CodecFactory codec, Map<String, String> header, Iterator<GenericRecord> records, long targetSize)
            throws IOException
    {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        String placeholder = EmbeddedChecksum.newPlaceholder();
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<GenericRecord>(schema))) {
            header.forEach(writer::setMeta);
            writer.setCodec(codec).setMeta(CHECKSUM_KEY, placeholder).create(schema, output);
            while (records.hasNext()) {
                writer.append(records.next());
                if (output.size() >= targetSize) {
                    break;
                }
            }
        }
        byte[] content = output.toByteArray();
        EmbeddedChecksum.seal(wrappedBuffer(content), placeholder);
        return content;
    }

    public static CodecFactory codec(String name)
    {
        return switch (name.toLowerCase(ENGLISH)) {
            case "none", "null", "uncompressed" -> CodecFactory.nullCodec();
            case "snappy", "deflate", "bzip2", "xz" -> CodecFactory.fromString(name.toLowerCase(ENGLISH));
            // Each file names its own codec, so any reader of the table can read this one
            default -> CodecFactory.zstandardCodec(3);
        };
    }
}
