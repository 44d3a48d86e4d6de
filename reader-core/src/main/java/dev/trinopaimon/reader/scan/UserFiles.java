package dev.trinopaimon.reader.scan;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.ScanOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.PartitionNames;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.reader.cast.Casts;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static io.airlift.slice.Slices.utf8Slice;

/**
 * Lists the folder of a format table or an object table, which has no snapshot to name its files.
 */
final class UserFiles
{
    // Where the filesystem catalog keeps the table's own definition
    private static final Pattern SCHEMA_FILE = Pattern.compile("schema/\\.?schema-\\d+.*");

    private UserFiles() {}

    /**
     * A file of a format table, described as a manifest would. Its row count is unknown.
     */
    record DataFile(BinaryRow partition, DataFileMeta meta) {}

    /**
     * Lists the files lazily. Those outside a partition's folder are passed over, as are hidden ones and empty ones.
     */
    static Stream<DataFile> dataFiles(TableFiles table)
    {
        List<DataField> partitionFields = table.schema().partitionFields();
        String nullName = table.options().get(CoreOptions.PARTITION_DEFAULT_NAME);
        Map<List<String>, Optional<BinaryRow>> partitions = new HashMap<>();
        return list(table.location()).flatMap(file -> {
            List<String> names = Splitter.on('/').splitToList(relativePath(table.location(), file));
            boolean hidden = names.stream().anyMatch(name -> (name.startsWith("_") && !name.equals(nullName) && !namesPartition(partitionFields, name)) || name.startsWith("."));
            if (hidden || file.length() == 0 || names.size() <= partitionFields.size()) {
                return Stream.empty();
            }
            return partitions.computeIfAbsent(names.subList(0, partitionFields.size()), folders -> partitionOf(table.semantics(), folders)).stream()
                    .map(partition -> new DataFile(partition, describe(table, file)));
        });
    }

    /**
     * The rows of an object table. The stores tell Trino no owner and no time of access.
     */
    static PageReader objects(TableLocation table, List<DataField> fields)
    {
        Iterator<List<FileEntry>> batches = Iterators.partition(list(table).iterator(), 1000);
        return PageReader.concat(Iterators.transform(batches, files -> () -> {
            Block[] blocks = fields.stream()
                    .map(field -> Blocks.ofNativeValues(field.storageType(), Lists.transform(files, file -> Optional.ofNullable(switch (field.name()) {
                        case "path" -> utf8Slice(relativePath(table, file));
                        case "name" -> utf8Slice(file.location().fileName());
                        case "length" -> file.length();
                        case "mtime" -> file.lastModified().toEpochMilli();
                        case "atime" -> 0L;
                        default -> null;
                    }))))
                    .toArray(Block[]::new);
            return Pages.split(new Page(files.size(), blocks));
        }));
    }

    private static boolean namesPartition(List<DataField> partitionFields, String folder)
    {
        return partitionFields.stream().anyMatch(field -> folder.startsWith(field.name() + "="));
    }

    private static Optional<BinaryRow> partitionOf(TableSemantics table, List<String> folders)
    {
        List<Optional<Object>> values = new ArrayList<>();
        for (DataField field : table.schema().partitionFields()) {
            String folder = PartitionNames.unescape(folders.get(values.size()));
            String prefix = table.options().get(ScanOptions.BARE_PARTITION_FOLDERS) ? "" : field.name() + "=";
            if (!folder.regionMatches(true, 0, prefix, 0, prefix.length())) {
                return Optional.empty();
            }
            String text = folder.substring(prefix.length());
            try {
                values.add(text.equals(table.options().get(CoreOptions.PARTITION_DEFAULT_NAME)) ? Optional.empty() : Casts.parse(text, (ScalarType) field.type(), table.zone()));
            }
            catch (RuntimeException e) {
                throw new TrinoException(PAIMON_BAD_DATA, "Cannot read table %s: folder %s names no value of type %s. Rename or remove it".formatted(table.name(), String.join("/", folders), field.type()), e);
            }
        }
        return Optional.of(table.partitionCodec().encode(values));
    }

    private static DataFileMeta describe(TableFiles table, FileEntry file)
    {
        return new DataFileMeta(
                file.location().fileName(),
                file.length(),
                0,
                BinaryRow.EMPTY,
                BinaryRow.EMPTY,
                SimpleStats.EMPTY,
                SimpleStats.EMPTY,
                0,
                0,
                table.schema().id(),
                0,
                ImmutableList.of(),
                OptionalLong.empty(),
                OptionalLong.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.of(table.location().paths().root().appendPath(relativePath(table.location(), file)).toString()),
                OptionalLong.empty(),
                Optional.empty());
    }

    private static String relativePath(TableLocation table, FileEntry file)
    {
        return CharMatcher.is('/').trimLeadingFrom(file.location().path().substring(CharMatcher.is('/').trimTrailingFrom(table.paths().root().path()).length()));
    }

    private static Stream<FileEntry> list(TableLocation table)
    {
        Location root = table.paths().root();
        return Streams.stream(new AbstractIterator<FileEntry>()
        {
            private Optional<FileIterator> files = Optional.empty();

            @Override
            protected FileEntry computeNext()
            {
                try {
                    if (files.isEmpty()) {
                        files = Optional.of(table.fileSystem().listFiles(root));
                    }
                    return files.orElseThrow().hasNext() ? files.orElseThrow().next() : endOfData();
                }
                catch (IOException e) {
                    throw TableErrors.fileSystemFailure(table.name(), "list", root, e);
                }
            }
        }).filter(file -> !SCHEMA_FILE.matcher(relativePath(table, file)).matches());
    }
}
