package dev.trinopaimon.reader.file;

import com.google.common.io.ByteStreams;
import dev.trinopaimon.files.blob.BlobDescriptor;
import dev.trinopaimon.files.blob.BlobFileWriter;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.semantics.BlobHome;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlockBuilder;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.type.VarbinaryType.VARBINARY;

/**
 * Fetches the values of one BLOB column.
 */
final class BlobColumn
{
    // Reading over a smaller gap costs less than another request
    private static final long MAX_GAP_BYTES = 256 << 10;

    private final TableFiles table;
    private final DataField column;
    private final BlobHome home;
    private final Predicate<Location> external;
    private final ReadMetrics metrics;

    BlobColumn(TableFiles table, DataField column, Predicate<Location> external, ReadMetrics metrics)
    {
        this.table = table;
        this.column = column;
        this.home = table.semantics().homeOf(column);
        this.external = external;
        this.metrics = metrics;
    }

    Optional<BlobDescriptor> descriptor(Block descriptors, int position)
    {
        if (home == BlobHome.UNREADABLE) {
            throw TableErrors.unsupported(table.name(), "read", "column '%s' is listed in option 'blob-view-field' or 'video-frame-field'; other columns can be read".formatted(column.name()));
        }
        try {
            return descriptors.isNull(position) ? Optional.empty() : Optional.of(BlobDescriptor.parse(VARBINARY.getSlice(descriptors, position)));
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(PAIMON_BAD_DATA, "Cannot read column '%s' of table %s: %s. Update or delete the row".formatted(column.name(), table.name(), e.getMessage()), e);
        }
    }

    Block fetch(Block descriptors)
    {
        List<Optional<BlobDescriptor>> blobs = IntStream.range(0, descriptors.getPositionCount()).mapToObj(position -> descriptor(descriptors, position)).toList();
        List<Slice> contents = new ArrayList<>();
        List<BlobDescriptor> stretch = new ArrayList<>();
        for (BlobDescriptor blob : blobs.stream().flatMap(Optional::stream).toList()) {
            if (!stretch.isEmpty() && !follows(stretch.getLast(), blob)) {
                readStretch(stretch, contents);
                stretch.clear();
            }
            stretch.add(blob);
        }
        if (!stretch.isEmpty()) {
            readStretch(stretch, contents);
        }

        VariableWidthBlockBuilder block = new VariableWidthBlockBuilder(null, blobs.size(), contents.stream().mapToInt(Slice::length).sum());
        Iterator<Slice> next = contents.iterator();
        blobs.forEach(blob -> blob.ifPresentOrElse(_ -> block.writeEntry(next.next()), block::appendNull));
        return block.build();
    }

    private boolean follows(BlobDescriptor previous, BlobDescriptor next)
    {
        long gap = next.offset() - previous.offset() - previous.length() - trailerBytes();
        return previous.length() >= 0 && previous.uri().equals(next.uri()) && gap >= 0 && gap <= MAX_GAP_BYTES;
    }

    /**
     * Reads blobs that lie close together in one file, in ascending order, with one request.
     */
    private void readStretch(List<BlobDescriptor> blobs, List<Slice> contents)
    {
        Location location = locate(blobs.getFirst().uri());
        StoredFile file = StoredFile.ofTable(table.location(), location);
        long position = blobs.getFirst().offset();
        try (InputStream input = new BufferedInputStream(file.openAt(position))) {
            for (BlobDescriptor blob : blobs) {
                long length = blob.length() < 0 ? file.length() - blob.offset() : blob.length();
                if (length > Limits.MAX_BLOB_BYTES) {
                    throw TableErrors.unsupported(table.name(), "read", "a blob in %s has %s bytes, and the limit is %s; set option 'blob-as-descriptor'".formatted(location, length, Limits.MAX_BLOB_BYTES));
                }
                input.skipNBytes(blob.offset() - position);
                Slice content = Slices.allocate((int) length);
                ByteStreams.readFully(input, content.byteArray());
                checkArgument(trailerBytes() == 0 || wrappedBuffer(input.readNBytes(trailerBytes())).equals(BlobFileWriter.trailerOf(content)), "the checksum of a blob does not match");
                contents.add(content);
                metrics.add(ReadCounter.BYTES_READ, length);
                position = blob.offset() + length + trailerBytes();
            }
        }
        catch (IOException | RuntimeException e) {
            throw TableErrors.dataFailure(table.name(), "blob file", location, e);
        }
    }

    private int trailerBytes()
    {
        return home == BlobHome.BLOB_FILES ? BlobFileWriter.TRAILER_BYTES : 0;
    }

    /**
     * A descriptor is data, so it must not lead the catalog's credentials to the files of other tables.
     */
    private Location locate(String uri)
    {
        if (home == BlobHome.BLOB_FILES) {
            return Location.of(uri);
        }
        try {
            Location location = Locations.parseDirectory(uri);
            boolean ownPack = home == BlobHome.MANAGED_PACKS && uri.endsWith(".managed.blob") && Locations.contains(table.location().paths().root(), location);
            if (ownPack || external.test(location)) {
                return location;
            }
        }
        catch (IllegalArgumentException _) {
            // What is no location is in none of the allowed ones
        }
        throw new TrinoException(PERMISSION_DENIED, "Cannot read column '%s' of table %s: a descriptor points to %s, which is outside the locations in paimon.external-locations. Add it there, or set option 'blob-as-descriptor'"
                .formatted(column.name(), table.name(), uri));
    }
}
