package dev.trinopaimon.format.index;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.DeletionFile;
import dev.trinopaimon.format.manifest.DeletionVectorMeta;
import dev.trinopaimon.format.manifest.IndexFileMeta;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.path.TablePaths;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trinopaimon.format.index.DeletionVectorCodec.FRAME_BYTES;
import static java.lang.Math.toIntExact;
import static java.util.UUID.randomUUID;

/**
 * The index files that hold deletion vectors: a version byte, then one vector per data file.
 */
public final class DeletionVectorFiles
{
    public static final TableOption<Boolean> BITMAP64 = TableOption.flag("deletion-vectors.bitmap64", false, "Write deletion vectors in the 64-bit layout");

    private static final int VERSION = 1;

    private DeletionVectorFiles() {}

    public static DeletionVector read(Table table, DeletionFile file)
    {
        Location location = Location.of(file.location());
        DeletionVectorMeta meta = file.vector();
        try (TrinoInput input = table.fileSystem().newInputFile(location, file.fileSize()).newInput()) {
            long available = file.fileSize() - meta.offset();
            checkArgument(meta.offset() > 0 && meta.length() > 0 && meta.length() <= available, "the vector of %s lies outside the file", meta.dataFileName());
            byte[] bytes = new byte[toIntExact(Math.min(available, (long) meta.length() + FRAME_BYTES))];
            input.readFully(meta.offset(), bytes, 0, bytes.length);
            DeletionVector vector = DeletionVectorCodec.decode(bytes, meta.length());
            long expected = meta.cardinality().orElse(vector.cardinality());
            checkArgument(vector.cardinality() == expected, "the vector of %s deletes %s rows, but the index manifest says %s", meta.dataFileName(), vector.cardinality(), expected);
            return vector;
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.dataFailure(table.name(), "deletion vector file", location, e);
        }
    }

    /**
     * Writes a new index file.
     *
     * @param vectors by the name of their data file
     */
    public static IndexFileMeta write(Table table, BucketId bucket, Map<String, DeletionVector> vectors)
    {
        boolean wide = table.options().get(BITMAP64);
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
        try (OutputStream output = table.fileSystem().newOutputFile(location).create()) {
            content.writeTo(output);
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(table.name(), location, e);
        }
        return new IndexFileMeta(IndexFileMeta.DELETION_VECTORS, name, content.size(), vectors.size(), metas.build(), Optional.empty());
    }
}
