package dev.trinopaimon.format.index;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.store.TableFiles;
import io.trino.filesystem.Location;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;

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
    private static final int SCANNED_HASHES = 1 << 16;

    // The content has no room for a checksum, so ours is the end of the name
    private static final String CHECKSUM_MARK = "-crc";

    private HashIndexFiles() {}

    public static int[] read(TableFiles table, BucketId bucket, IndexFileMeta file)
    {
        Location location = table.dataPaths().indexFile(bucket, file);
        try {
            byte[] content = StoredFile.ofTable(table.location(), location).readAll(Ints.saturatedCast(file.rowCount() * Integer.BYTES));
            checkArgument(content.length == file.rowCount() * Integer.BYTES, "it has %s bytes for %s hashes", content.length, file.rowCount());
            checkChecksum(file, Hashing.crc32().hashBytes(content));
            int[] hashes = new int[content.length / Integer.BYTES];
            ByteBuffer.wrap(content).asIntBuffer().get(hashes);
            return hashes;
        }
        catch (IOException | IllegalArgumentException e) {
            throw TableErrors.dataFailure(table.name(), "hash index", location, e);
        }
    }

    /**
     * Gives those of the wanted hashes that the file holds. It streams the file, and stops once it has found them all.
     */
    public static IntSet find(TableFiles table, BucketId bucket, IndexFileMeta file, IntSet wanted)
    {
        // Most hashes are turned away by their low bits, which costs less than a lookup in the set
        boolean[] possible = new boolean[1 << Short.SIZE];
        wanted.forEach(hash -> possible[hash & 0xFFFF] = true);
        Location location = table.dataPaths().indexFile(bucket, file);
        IntSet found = new IntOpenHashSet();
        try (HashingInputStream input = new HashingInputStream(Hashing.crc32(), StoredFile.ofTable(table.location(), location).openAt(0))) {
            byte[] bytes = new byte[SCANNED_HASHES * Integer.BYTES];
            int[] hashes = new int[SCANNED_HASHES];
            for (long remaining = file.rowCount(); remaining > 0 && found.size() < wanted.size(); remaining -= SCANNED_HASHES) {
                int count = (int) Math.min(remaining, SCANNED_HASHES);
                ByteStreams.readFully(input, bytes, 0, count * Integer.BYTES);
                ByteBuffer.wrap(bytes).asIntBuffer().get(hashes, 0, count);
                for (int index = 0; index < count; index++) {
                    if (possible[hashes[index] & 0xFFFF] && wanted.contains(hashes[index])) {
                        found.add(hashes[index]);
                    }
                }
            }
            if (found.size() < wanted.size()) {
                checkArgument(input.read() < 0, "it has more than %s hashes", file.rowCount());
                checkChecksum(file, input.hash());
            }
            return found;
        }
        catch (IOException | IllegalArgumentException e) {
            throw TableErrors.dataFailure(table.name(), "hash index", location, e);
        }
    }

    public static IndexFileMeta write(TableFiles table, BucketId bucket, int[] hashes)
    {
        ByteBuffer content = ByteBuffer.allocate(Math.multiplyExact(hashes.length, Integer.BYTES));
        content.asIntBuffer().put(hashes);
        String name = "index-" + randomUUID() + CHECKSUM_MARK + Hashing.crc32().hashBytes(content.array());
        Location location = TablePaths.child(table.dataPaths().indexDirectory(bucket), name);
        try (OutputStream output = table.location().fileSystem().newOutputFile(location).create()) {
            output.write(content.array());
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(table.name(), location, e);
        }
        return new IndexFileMeta(IndexFileMeta.HASH, name, content.capacity(), hashes.length, ImmutableList.of(), Optional.empty());
    }

    private static void checkChecksum(IndexFileMeta file, HashCode checksum)
    {
        checkArgument(!file.fileName().contains(CHECKSUM_MARK) || file.fileName().endsWith(CHECKSUM_MARK + checksum), "its checksum does not match");
    }
}
