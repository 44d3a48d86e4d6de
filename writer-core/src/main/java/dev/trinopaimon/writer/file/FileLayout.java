package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.FileFormat;
import dev.trinopaimon.files.blob.BlobFileWriter;
import dev.trinopaimon.files.io.WriterFactory;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.index.file.FileIndexWriter;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.StatsMode;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.partitioningBy;

/**
 * What the table's options say about one kind of its files: their names, columns, format and statistics.
 *
 * @see <a
 *         href="https://paimon.apache.org/docs/master/concepts/spec/datafile/">Paimon's specification</a>
 */
final class FileLayout
{
    private final TableFiles table;
    private final List<DataField> fields;
    private final int level;
    private final Style style;
    private final int[] keyChannels;
    private final int[] storedChannels;
    private final WriterFactory format;
    private final Optional<Supplier<FileIndexWriter>> indexWriters;

    /**
     * @param marker goes before the extension of a file's name
     */
    private record Style(String prefix, String marker, String formatName, String codec, StatsMode statsMode, boolean indexed) {}

    static FileLayout forData(TableFiles table, int level)
    {
        return new FileLayout(table, table.schema().fields(), level, dataStyle(table, level));
    }

    static FileLayout forChangelog(TableFiles table, int level)
    {
        TableOptions options = table.options();
        Style data = dataStyle(table, level);
        return new FileLayout(table, table.schema().fields(), level, new Style(
                options.get(FileOptions.CHANGELOG_FILE_PREFIX),
                "",
                options.find(FileOptions.CHANGELOG_FILE_FORMAT).orElse(data.formatName()),
                options.find(FileOptions.CHANGELOG_COMPRESSION).orElse(data.codec()),
                options.find(FileOptions.CHANGELOG_STATS_MODE).orElse(data.statsMode()),
                false));
    }

    /**
     * An ordinary file of an append table with just these columns.
     */
    static FileLayout forColumns(TableFiles table, List<DataField> columns)
    {
        return new FileLayout(table, columns, 0, dataStyle(table, 0));
    }

    /**
     * The files that together hold some columns of an append table: an ordinary one, then one for each blob column, and one for
     * the vectors.
     */
    static List<FileLayout> splitting(TableFiles table, List<DataField> columns)
    {
        Map<Boolean, List<DataField>> dedicated = columns.stream().collect(partitioningBy(table.semantics()::hasDedicatedFiles));
        Map<Boolean, List<DataField>> blobs = dedicated.get(true).stream().collect(partitioningBy(column -> column.type() instanceof BlobDataType));
        Style data = dataStyle(table, 0);
        List<FileLayout> layouts = new ArrayList<>();
        if (!dedicated.get(false).isEmpty()) {
            layouts.add(forColumns(table, dedicated.get(false)));
        }
        for (DataField blob : blobs.get(true)) {
            layouts.add(new FileLayout(table, ImmutableList.of(blob), 0, new Style(data.prefix(), "", BlobFileWriter.EXTENSION, "none", StatsMode.NONE, false)));
        }
        if (!blobs.get(false).isEmpty()) {
            layouts.add(new FileLayout(table, blobs.get(false), 0, new Style(data.prefix(), ".vector", table.options().get(ColumnFileOptions.VECTOR_FILE_FORMAT), data.codec(), StatsMode.NONE, false)));
        }
        return layouts;
    }

    private FileLayout(TableFiles table, List<DataField> fields, int level, Style style)
    {
        this.table = table;
        this.fields = ImmutableList.copyOf(fields);
        this.level = level;
        this.style = style;
        this.indexWriters = style.indexed() ? FileIndexWriter.factoryFor(table.semantics(), fields) : Optional.empty();
        this.keyChannels = table.schema().keyFields().stream().mapToInt(fields::indexOf).toArray();
        checkColumnTypes(table.semantics());

        List<DataField> stored = new ArrayList<>();
        IntStream.Builder channels = IntStream.builder();
        if (table.semantics().isKeyed()) {
            if (!table.options().get(FileOptions.THIN_MODE)) {
                for (int channel : keyChannels) {
                    stored.add(SystemFields.keyCopyOf(fields.get(channel)));
                    channels.add(channel);
                }
            }
            stored.add(SystemFields.SEQUENCE_NUMBER);
            stored.add(SystemFields.VALUE_KIND);
            channels.add(fields.size()).add(fields.size() + 1);
        }
        fields.forEach(field -> stored.add(field.type() instanceof BlobDataType blob ? field.withType(blob.asBytes()) : field));
        IntStream.range(0, fields.size()).forEach(channels);
        this.storedChannels = channels.build().toArray();
        boolean holdsBlobs = style.formatName().equals(BlobFileWriter.EXTENSION) && fields.getFirst().type() instanceof BlobDataType;
        this.format = holdsBlobs ? BlobFileWriter::new : FileFormat.prepareWriters(table.semantics(), style.formatName(), stored, style.codec());
    }

    TableFiles table()
    {
        return table;
    }

    /**
     * The leading channels of the pages that are written.
     */
    List<DataField> fields()
    {
        return fields;
    }

    int level()
    {
        return level;
    }

    WriterFactory format()
    {
        return format;
    }

    StatsMode statsMode()
    {
        return style.statsMode();
    }

    /**
     * The names for the manifest entry, which needs none where every file has just the table's columns.
     */
    Optional<List<String>> writeColumns()
    {
        boolean plain = fields.equals(table.schema().fields()) && fields.stream().noneMatch(table.semantics()::hasDedicatedFiles);
        return plain ? Optional.empty() : Optional.of(fields.stream().map(DataField::name).toList());
    }

    Optional<FileIndexWriter> newIndexWriter()
    {
        return indexWriters.map(Supplier::get);
    }

    String fileName(UUID writerId, int fileNumber)
    {
        String codec = table.options().get(FileOptions.CODEC_IN_FILE_NAME) && style.marker().isEmpty() ? codecExtension(style.codec()) : "";
        return style.prefix() + writerId + "-" + fileNumber + style.marker() + codec + "." + style.formatName();
    }

    Page keyColumns(Page page)
    {
        return page.getColumns(keyChannels);
    }

    Page storedColumns(Page page)
    {
        return page.getColumns(storedChannels);
    }

    private static Style dataStyle(TableFiles table, int level)
    {
        return new Style(
                table.options().get(FileOptions.DATA_FILE_PREFIX),
                "",
                ofLevel(table, level, FileOptions.FILE_FORMAT_PER_LEVEL, FileOptions.FILE_FORMAT),
                ofLevel(table, level, FileOptions.COMPRESSION_PER_LEVEL, FileOptions.COMPRESSION),
                ofLevel(table, level, FileOptions.STATS_MODE_PER_LEVEL, FileOptions.STATS_MODE),
                true);
    }

    private static <T> T ofLevel(TableFiles table, int level, TableOption<Map<Integer, T>> perLevel, TableOption<T> general)
    {
        // Paimon ignores the options per level in append tables
        Map<Integer, T> levels = table.semantics().isKeyed() ? table.options().get(perLevel) : ImmutableMap.of();
        return levels.containsKey(level) ? levels.get(level) : table.options().get(general);
    }

    private static String codecExtension(String codec)
    {
        return switch (codec) {
            case "none", "" -> "";
            case "zstd" -> ".zst";
            case "gzip" -> ".gz";
            case "bzip2" -> ".bz2";
            default -> "." + codec;
        };
    }

    private static void checkColumnTypes(TableSemantics table)
    {
        for (DataField field : table.schema().fields()) {
            StorageTypes.findUnsupported(field.type()).ifPresent(type -> {
                throw TableErrors.unsupported(table.name(), "write", "column '%s' has the unsupported type %s".formatted(field.name(), type));
            });
        }
    }
}
