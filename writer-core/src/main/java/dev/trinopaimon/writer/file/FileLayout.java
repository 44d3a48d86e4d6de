package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.FileFormat;
import dev.trinopaimon.files.io.WriterFactory;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.index.file.FileIndexWriter;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.StatsMode;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.OpaqueType;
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

/**
 * What the table's options say about the files of one level: their names, columns, format and statistics.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/datafile/">Paimon's specification</a>
 */
final class FileLayout
{
    private final TableFiles table;
    private final int level;
    private final String prefix;
    private final String extension;
    private final int[] keyChannels;
    private final int[] storedChannels;
    private final WriterFactory format;
    private final StatsMode statsMode;
    private final Optional<Supplier<FileIndexWriter>> indexWriters;

    static FileLayout forData(TableFiles table, int level)
    {
        return new FileLayout(table, level, table.options().get(FileOptions.DATA_FILE_PREFIX), Optional.empty(), Optional.empty(), Optional.empty(), FileIndexWriter.factoryFor(table.semantics()));
    }

    static FileLayout forChangelog(TableFiles table, int level)
    {
        TableOptions options = table.options();
        return new FileLayout(
                table,
                level,
                options.get(FileOptions.CHANGELOG_FILE_PREFIX),
                options.find(FileOptions.CHANGELOG_FILE_FORMAT),
                options.find(FileOptions.CHANGELOG_COMPRESSION),
                options.find(FileOptions.CHANGELOG_STATS_MODE),
                Optional.empty());
    }

    private FileLayout(TableFiles table, int level, String prefix, Optional<String> ownFormat, Optional<String> ownCodec, Optional<StatsMode> ownStatsMode, Optional<Supplier<FileIndexWriter>> indexWriters)
    {
        this.table = table;
        this.level = level;
        this.prefix = prefix;
        this.indexWriters = indexWriters;
        checkColumnTypes(table.semantics());

        String formatName = ownFormat.orElseGet(() -> ofLevel(FileOptions.FILE_FORMAT_PER_LEVEL, FileOptions.FILE_FORMAT));
        String codec = ownCodec.orElseGet(() -> ofLevel(FileOptions.COMPRESSION_PER_LEVEL, FileOptions.COMPRESSION));
        this.statsMode = ownStatsMode.orElseGet(() -> ofLevel(FileOptions.STATS_MODE_PER_LEVEL, FileOptions.STATS_MODE));
        this.extension = (table.options().get(FileOptions.CODEC_IN_FILE_NAME) ? codecExtension(codec) : "") + "." + formatName;

        List<DataField> fields = table.schema().fields();
        this.keyChannels = table.schema().keyFields().stream().mapToInt(fields::indexOf).toArray();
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
        stored.addAll(fields);
        IntStream.range(0, fields.size()).forEach(channels);
        this.storedChannels = channels.build().toArray();
        this.format = FileFormat.prepareWriters(table.semantics(), formatName, stored, codec);
    }

    TableFiles table()
    {
        return table;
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
        return statsMode;
    }

    Optional<FileIndexWriter> newIndexWriter()
    {
        return indexWriters.map(Supplier::get);
    }

    String fileName(UUID writerId, int fileNumber)
    {
        return prefix + writerId + "-" + fileNumber + extension;
    }

    Page keyColumns(Page page)
    {
        return page.getColumns(keyChannels);
    }

    Page storedColumns(Page page)
    {
        return page.getColumns(storedChannels);
    }

    private <T> T ofLevel(TableOption<Map<Integer, T>> perLevel, TableOption<T> general)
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
            Optional<OpaqueType> opaque = StorageTypes.findOpaque(field.type());
            if (opaque.isPresent()) {
                throw TableErrors.unsupported(table.name(), "write", "column '%s' has the unsupported type %s".formatted(field.name(), opaque.orElseThrow().name()));
            }
        }
    }
}
