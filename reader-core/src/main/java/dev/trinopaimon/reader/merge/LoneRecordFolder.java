package dev.trinopaimon.reader.merge;

import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.connector.SourcePage;

import java.util.function.Consumer;
import java.util.function.IntPredicate;

import static java.util.Objects.requireNonNull;

/**
 * Passes a key's only record through the merge engine, as Paimon does when a lookup table lifts it from level 0. Queries, flushes
 * and other compactions take such a record as it is.
 */
public final class LoneRecordFolder
        implements MergeOutput
{
    private final MergeOutput output;
    private final boolean foldsAdditions;
    private final boolean foldsRetractions;
    private final KeyRecords lone = new KeyRecords();

    public LoneRecordFolder(TableSemantics table, MergeOutput output)
    {
        this.output = requireNonNull(output, "output is null");
        this.foldsAdditions = changes(table, false);
        this.foldsRetractions = changes(table, true);
    }

    /**
     * Whether a lookup compaction can change records of the file that meet no other record.
     */
    public static boolean mayChange(TableSemantics table, DataFileMeta file)
    {
        return file.level() == 0 && (changes(table, false) || (file.mayHaveRetractions() && changes(table, true)));
    }

    @Override
    public void addUnique(int run, RecordPage page, int from, int to)
    {
        if (!foldsAdditions && !(foldsRetractions && page.origin().mayHaveRetractions())) {
            output.addUnique(run, page, from, to);
            return;
        }
        for (int position = from; position < to; position++) {
            if (page.isRetraction(position) ? foldsRetractions : foldsAdditions) {
                lone.clear();
                lone.add(run, page, position);
                output.addVersions(lone);
            }
            else {
                output.addUnique(run, page, position, position + 1);
            }
        }
    }

    @Override
    public void addVersions(KeyRecords records)
    {
        output.addVersions(records);
    }

    @Override
    public void drain(IntPredicate pageDone, Consumer<SourcePage> pages)
    {
        output.drain(pageDone, pages);
    }

    /**
     * Whether a lookup compaction can change a lone addition, or a lone retraction.
     */
    public static boolean changes(TableSemantics table, boolean retraction)
    {
        // Paimon looks nothing up while it makes a full-compaction changelog, even under force-lookup
        return table.needsLookup() && table.changelog() != ChangelogProducer.FULL_COMPACTION && MergeEngines.mayChangeLoneRecord(table, retraction);
    }
}
