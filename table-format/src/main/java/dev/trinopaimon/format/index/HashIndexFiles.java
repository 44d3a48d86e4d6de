package dev.trinopaimon.format.index;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.store.TableFiles;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.UUID.randomUUID;

/**
 * The index of a dynamic bucket: the distinct hashes of its keys as big-endian integers, in no order and with no header.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/tableindex/">Paimon's specification</a>
 */
public final class HashIndexFiles
{
    private HashIndexFiles() {}

    public static int[] read(TableFiles table, BucketId bucket, IndexFileMeta file)
    {
        Location location = table.dataPaths().indexFile(bucket, file);
        try {
            byte[] content = StoredFile.ofTable(table.location(), location).readAll(Ints.saturatedCast(file.rowCount() * Integer.BYTES));
            checkArgument(content.length == file.rowCount() * Integer.BYTES, "it has %s bytes for %s hashes", content.length, file.rowCount());
            int[] hashes = new int[content.length / Integer.BYTES];
            ByteBuffer.wrap(content).asIntBuffer().get(hashes);
            return hashes;
        }
        catch (IOException | IllegalArgumentException e) {
            throw TableErrors.dataFailure(table.name(), "hash index", location, e);
        }
    }

    public static IndexFileMeta write(TableFiles table, BucketId bucket, int[] hashes)
    {
        ByteBuffer content = ByteBuffer.allocate(Math.multiplyExact(hashes.length, Integer.BYTES));
        content.asIntBuffer().put(hashes);
        String name = "index-%s-0".formatted(randomUUID());
        Location location = TablePaths.child(table.dataPaths().indexDirectory(bucket), name);
        try (OutputStream output = table.location().fileSystem().newOutputFile(location).create()) {
            output.write(content.array());
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(table.name(), location, e);
        }
        return new IndexFileMeta(IndexFileMeta.HASH, name, content.capacity(), hashes.length, ImmutableList.of(), Optional.empty());
    }
}
