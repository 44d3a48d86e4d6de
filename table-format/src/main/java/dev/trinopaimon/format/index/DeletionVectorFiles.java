package dev.trinopaimon.format.index;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DeletionFile;
import dev.trinopaimon.format.model.DeletionVectorMeta;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.store.TableFiles;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.filesystem.Location;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.index.DeletionVectorCodec.FRAME_BYTES;
import static java.lang.Math.toIntExact;
import static java.util.UUID.randomUUID;

/**
 * The index files that hold deletion vectors: a version byte, then one vector per data file.
 */
public final class DeletionVectorFiles
{
    private static final int VERSION = 1;

    private DeletionVectorFiles() {}

    public static DeletionVector read(TableLocation table, DeletionFile file)
    {
        return getOnlyElement(readFromOneFile(table, ImmutableList.of(file)).values());
    }

    /**
     * Returns the vectors by the name of their data file, with one request for each index file.
     */
    public static Map<String, DeletionVector> readAll(TableLocation table, Collection<DeletionFile> files)
    {
        Map<String, DeletionVector> vectors = new LinkedHashMap<>();
        Multimaps.asMap(Multimaps.index(files, DeletionFile::location)).values().forEach(neighbors -> vectors.putAll(readFromOneFile(table, neighbors)));
        return vectors;
    }

    /**
     * Writes a new index file.
     *
     * @param vectors by the name of their data file
     */
    public static IndexFileMeta write(TableFiles table, BucketId bucket, Map<String, DeletionVector> vectors)
    {
        boolean wide = table.options().get(CoreOptions.DELETION_VECTORS_BITMAP64);
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        content.write(VERSION);
        ImmutableList.Builder<DeletionVectorMeta> metas = ImmutableList.builder();
        vectors.forEach((dataFileName, vector) -> {
            byte[] bytes = DeletionVectorCodec.encode(vector, wide);
            metas.add(new DeletionVectorMeta(dataFileName, content.size(), wide ? bytes.length : bytes.length - FRAME_BYTES, OptionalLong.of(vector.cardinality())));
            content.writeBytes(bytes);
        });

        String name = "index-%s-0".formatted(randomUUID());
        Location location = TablePaths.child(table.dataPaths().indexDirectory(bucket), name);
        try (OutputStream output = table.location().fileSystem().newOutputFile(location).create()) {
            content.writeTo(output);
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(table.name(), location, e);
        }
        return new IndexFileMeta(IndexFileMeta.DELETION_VECTORS, name, content.size(), vectors.size(), metas.build(), Optional.empty());
    }

    private static Map<String, DeletionVector> readFromOneFile(TableLocation table, List<DeletionFile> files)
    {
        Location location = Location.of(files.getFirst().location());
        long fileSize = files.getFirst().fileSize();
        List<DeletionVectorMeta> metas = Lists.transform(files, DeletionFile::vector);
        try (StoredFile input = StoredFile.ofTable(table, location)) {
            long start = fileSize;
            long end = 0;
            for (DeletionVectorMeta meta : metas) {
                checkArgument(meta.offset() > 0 && meta.length() > 0 && meta.length() <= fileSize - meta.offset(), "the vector of %s lies outside the file", meta.dataFileName());
                start = Math.min(start, meta.offset());
                end = Math.max(end, endOf(meta, fileSize));
            }
            Slice span = Slices.allocate(toIntExact(end - start));
            input.readRange(fileSize, start, span.byteArray(), 0, span.length());

            Map<String, DeletionVector> vectors = new LinkedHashMap<>();
            for (DeletionVectorMeta meta : metas) {
                DeletionVector vector = DeletionVectorCodec.decode(span.getBytes(toIntExact(meta.offset() - start), toIntExact(endOf(meta, fileSize) - meta.offset())), meta.length());
                long expected = meta.cardinality().orElse(vector.cardinality());
                checkArgument(vector.cardinality() == expected, "the vector of %s deletes %s rows, but the index manifest says %s", meta.dataFileName(), vector.cardinality(), expected);
                vectors.put(meta.dataFileName(), vector);
            }
            return vectors;
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.dataFailure(table.name(), "deletion vector file", location, e);
        }
    }

    /**
     * The recorded length of a 32-bit vector leaves out its frame.
     */
    private static long endOf(DeletionVectorMeta meta, long fileSize)
    {
        return Math.min(fileSize, (long) meta.offset() + meta.length() + FRAME_BYTES);
    }
}
