package dev.trinopaimon.plugin.materialized;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.SnapshotProperties;
import dev.trinopaimon.format.table.AppendedFiles;
import dev.trinopaimon.format.table.Table;
import io.airlift.json.JsonCodec;

import java.util.List;
import java.util.Optional;

/**
 * What a refresh has read. It is a property of the snapshot that holds the result, so the two always agree.
 *
 * @param complete false if the query also depends on something else, such as another catalog or the time
 */
public record RefreshRecord(long timeMillis, List<Source> sources, boolean complete)
{
    private static final JsonCodec<RefreshRecord> CODEC = JsonCodec.jsonCodec(RefreshRecord.class);

    /**
     * @param definition a fingerprint of the columns and options
     * @param commit tells the snapshot from one that has its id after a rollback, or in a table of the same name
     */
    public record Source(TableName table, String branch, String definition, long snapshotId, String commit)
    {
        static Source of(Table table, Optional<Snapshot> snapshot)
        {
            return new Source(
                    table.name(),
                    table.paths().branch(),
                    table.semantics().fingerprint().toString(),
                    snapshot.map(Snapshot::id).orElse(0L),
                    snapshot.map(found -> found.deltaManifestList().fileName()).orElse(""));
        }

        /**
         * The files that the table has gained since, if it has changed in no other way.
         */
        Optional<List<ManifestEntry>> growthOf(Table now, Optional<Snapshot> latest)
        {
            if (equals(of(now, latest))) {
                return Optional.of(ImmutableList.of());
            }
            return latest.filter(_ -> equals(of(now, now.snapshots().find(snapshotId)))).flatMap(end -> AppendedFiles.between(now, snapshotId, end));
        }
    }

    static Optional<RefreshRecord> in(Optional<Snapshot> snapshot)
    {
        return snapshot.flatMap(found -> found.property(SnapshotProperties.REFRESH)).map(CODEC::fromJson);
    }

    String toJson()
    {
        return Json.parse(CODEC.toJson(this)).toString();
    }
}
