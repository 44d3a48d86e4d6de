package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.NativeOrder;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.engine.RecordPage;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BigintType;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * Finds the {@link Survivors} of a section by merging its keys alone.
 * <p>
 * If those of some of its files are known, only the keys of the other files can have another outcome. Those keys are read first.
 * The older files then decode only the pages that can hold one, and give the merger only the records that have one.
 */
final class SurvivorSearch
{
    private static final long MAX_LISTED_KEYS = 250_000;
    // Testing each page of a file against more values would cost more than it saves
    private static final int MAX_FILTER_VALUES = 100;

    private final TableFiles table;
    private final Section section;
    private final Optional<Survivors> earlier;
    private final ReadContext context;
    private final Merger merger;
    private final Map<String, BitSet> positions = new HashMap<>();

    SurvivorSearch(TableFiles table, Section section, Optional<Survivors> earlier, ReadContext context)
    {
        this.table = table;
        this.section = section;
        this.earlier = earlier;
        this.context = context;
        List<DataField> keys = table.schema().keyFields();
        this.merger = new Merger(table, ImmutableList.of(SystemFields.ROW_POSITION), _ -> MergeEngines.create(table.semantics(), keys));
        section.files().forEach(file -> positions.put(file.meta().fileName(), new BitSet()));
    }

    /**
     * Returns the search, as pages without rows.
     */
    PageReader start()
    {
        int runs = Sections.runs(table, section.files()).size();
        merger.checkRunCount(section.bucket(), runs);
        if (earlier.isEmpty() || !KeyRanges.allowsRanges(table.semantics(), section.files())) {
            return merge(TupleDomain.all(), new LiveRowsOutput(merger.layout(), runs, this::keep));
        }
        return revise(earlier.orElseThrow());
    }

    private PageReader revise(Survivors known)
    {
        List<LiveFile> added = section.files().stream().filter(file -> !known.files().contains(file)).collect(toImmutableList());
        known.positions().forEach((file, rows) -> positions.put(file.meta().fileName(), (BitSet) rows.clone()));
        Revision revision = new Revision(added.stream().map(file -> file.meta().fileName()).collect(toImmutableSet()));
        DataField key = table.schema().keyFields().getFirst();
        if (key.type().nullable()) {
            return merge(TupleDomain.all(), revision);
        }
        TupleDomain<Integer> range = KeyRanges.covering(table.semantics(), added);
        if (added.stream().mapToLong(file -> file.meta().rowCount()).sum() > MAX_LISTED_KEYS) {
            return merge(range, revision);
        }
        SortedSet<Object> values = valuesIn(added, key);
        if (values.isEmpty()) {
            return PageReader.ofRowCount(0);
        }
        TupleDomain<Integer> filter = values.size() > MAX_FILTER_VALUES ? range : TupleDomain.withColumnDomains(ImmutableMap.of(key.id(), Domain.create(ValueSet.copyOf(key.storageType(), values), false)));
        ValueBlock wanted = Blocks.flatten(Blocks.ofNativeValues(key.storageType(), values.stream().map(Optional::of).toList()));
        List<SievedRun> sieved = merger.openRuns(section.bucket(), section.files(), section.keys(), _ -> filter, context).stream().map(run -> new SievedRun(run, merger.layout(), wanted)).toList();
        return merger.merge(sieved, section.keys(), revision, context);
    }

    Survivors result()
    {
        // The clone has no spare capacity
        return new Survivors(Maps.toMap(section.files(), file -> (BitSet) positions.get(file.meta().fileName()).clone()));
    }

    private PageReader merge(TupleDomain<Integer> keyFilter, MergeOutput output)
    {
        return merger.merge(section.bucket(), section.files(), section.keys(), keyFilter, output, context);
    }

    private SourcePage keep(RecordPage.Origin origin, SourcePage rows)
    {
        if (rows.getPositionCount() > 0) {
            Blocks.setBits(rows.getBlock(0), positions.get(origin.file().orElseThrow().fileName()));
        }
        return SourcePage.create(0);
    }

    private SortedSet<Object> valuesIn(List<LiveFile> files, DataField key)
    {
        SortedSet<Object> values = new TreeSet<>((left, right) -> NativeOrder.compare(key.storageType(), left, right));
        for (LiveFile file : files) {
            FileRead read = FileRead.wholeFile(file.meta(), ImmutableList.of(key), section.keys().toFilter(table.semantics()));
            Pages.drain(DataFiles.open(table, section.bucket(), file, read, context), page -> {
                IntStream.range(0, page.getPositionCount()).forEach(position -> values.add(readNativeValue(key.storageType(), page.getBlock(0), position)));
            });
        }
        return values;
    }

    /**
     * Decides anew each key that has a record in an added file. Of other keys the filter may have hidden some records.
     */
    private final class Revision
            implements MergeOutput
    {
        private final Set<String> addedFiles;
        private final KeyResolver resolver = new KeyResolver(merger.layout());

        Revision(Set<String> addedFiles)
        {
            this.addedFiles = addedFiles;
        }

        @Override
        public void addUnique(int run, RecordPage page, int from, int to)
        {
            if (addedFiles.contains(fileOf(page))) {
                for (int position = from; position < to; position++) {
                    set(page, position, !page.isRetraction(position));
                }
            }
        }

        @Override
        public void addVersions(KeyRecords records)
        {
            boolean touched = false;
            for (int index = records.count() - 1; index >= 0 && !touched; index--) {
                touched = addedFiles.contains(fileOf(records.page(index)));
            }
            if (!touched) {
                return;
            }
            for (int index = 0; index < records.count(); index++) {
                set(records.page(index), records.position(index), false);
            }
            int choice = resolver.choose(records);
            if (choice >= 0) {
                set(records.page(choice), records.position(choice), !records.isRetraction(choice));
            }
        }

        @Override
        public void drain(IntPredicate pageDone, Consumer<SourcePage> pages) {}

        private void set(RecordPage page, int position, boolean survives)
        {
            positions.get(fileOf(page)).set((int) BigintType.BIGINT.getLong(page.block(0), position), survives);
        }

        private static String fileOf(RecordPage page)
        {
            return page.origin().file().orElseThrow().fileName();
        }
    }
}
