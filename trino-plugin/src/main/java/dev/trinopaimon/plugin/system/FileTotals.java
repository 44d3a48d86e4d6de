package dev.trinopaimon.plugin.system;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.Table;

import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Sums over the files of a bucket, a partition or a table.
 *
 * @param newest the file that was created last
 */
record FileTotals(ManifestEntry newest, long records, long bytes, long files)
{
    static Collection<FileTotals> by(Table table, Optional<Snapshot> snapshot, Function<ManifestEntry, Object> group)
    {
        Map<Object, FileTotals> totals = new LinkedHashMap<>();
        liveFiles(table, snapshot).forEach(entry -> totals.merge(group.apply(entry), new FileTotals(entry, entry.file().rowCount(), entry.file().fileSize(), 1), FileTotals::plus));
        return totals.values();
    }

    /**
     * Holds one manifest at a time, besides the identities of the removed files.
     */
    static Iterable<ManifestEntry> liveFiles(Table table, Optional<Snapshot> snapshot)
    {
        List<ManifestFileMeta> manifests = manifests(table, snapshot);
        Multiset<ManifestEntry.Identity> removed = HashMultiset.create();
        manifests.stream()
                .filter(manifest -> manifest.deletedFiles() > 0)
                .flatMap(manifest -> table.manifests().readEntries(manifest).stream())
                .filter(entry -> entry.kind() == FileKind.DELETE)
                .forEach(entry -> removed.add(entry.identity()));
        return FluentIterable.from(manifests)
                .transformAndConcat(table.manifests()::readEntries)
                .filter(entry -> entry.kind() == FileKind.ADD && !removed.remove(entry.identity()));
    }

    static List<ManifestFileMeta> manifests(Table table, Optional<Snapshot> snapshot)
    {
        checkNoServerRules(table.semantics());
        return snapshot.map(table.manifests()::dataManifests).orElse(ImmutableList.of());
    }

    /**
     * A REST catalog clears the option once it has told its rules.
     */
    static void checkNoServerRules(TableSemantics table)
    {
        if (table.options().get(RefusedOptions.QUERY_AUTHORIZATION)) {
            throw TableErrors.unsupported(table.name(), "describe the files of", "option 'query-auth.enabled' asks for rules that the connector cannot get or apply");
        }
    }

    /**
     * In milliseconds since the epoch.
     */
    Optional<Long> lastCreation(TableSemantics table)
    {
        return newest.file().createdAt(table.zone()).map(Instant::toEpochMilli);
    }

    private FileTotals plus(FileTotals other)
    {
        return new FileTotals(other.newest.file().creationTime().orElse(0) > newest.file().creationTime().orElse(0) ? other.newest : newest, records + other.records, bytes + other.bytes, files + other.files);
    }
}
