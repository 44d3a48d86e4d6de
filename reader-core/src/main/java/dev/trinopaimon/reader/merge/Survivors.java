package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.spi.predicate.TupleDomain;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * For each file of a section, the positions of the records that are rows. Nobody changes them once they are here.
 */
record Survivors(Map<LiveFile, BitSet> positions)
{
    private static final int FILES_AHEAD = 8;

    Set<LiveFile> files()
    {
        return positions.keySet();
    }

    long sizeInBytes()
    {
        return positions.entrySet().stream().mapToLong(file -> file.getKey().meta().estimatedSizeInBytes() + file.getValue().size() / Byte.SIZE).sum();
    }

    /**
     * Scans one file after another. Every record that is read is a row, so the whole filter may skip records in any file.
     */
    PageReader read(TableFiles table, Section section, List<DataField> fields, TupleDomain<Integer> filter, ReadContext context)
    {
        if (fields.isEmpty()) {
            return PageReader.ofRowCount(positions.values().stream().mapToLong(BitSet::cardinality).sum());
        }
        // The range only skips row groups. Its key column is not decoded.
        TupleDomain<Integer> skipping = filter.intersect(section.keys().toFilter(table.semantics()));
        List<LiveFile> files = section.files().stream().filter(file -> !positions.get(file).isEmpty()).collect(toImmutableList());
        return PageReader.concat(IntStream.range(0, files.size()).<Supplier<PageReader>>mapToObj(index -> () -> {
            files.stream().skip(index).limit(FILES_AHEAD).forEach(next -> DataFiles.prefetch(table, section.bucket(), next, context));
            LiveFile file = files.get(index);
            return DataFiles.open(table, section.bucket(), LiveFile.of(file.meta()), FileRead.wholeFile(file.meta(), fields, skipping).only(positions.get(file)), context);
        }).iterator());
    }
}
