package dev.trinopaimon.format.model;

import com.google.common.collect.ImmutableMap;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * One {@code snapshot/snapshot-N} file. Record counts are physical: they include superseded and delete records.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/snapshot/">Paimon's specification</a>
 */
public record Snapshot(
        int version,
        long id,
        Optional<String> uuid,
        long schemaId,
        ManifestListRef baseManifestList,
        ManifestListRef deltaManifestList,
        Optional<ManifestListRef> changelogManifestList,
        Optional<String> indexManifest,
        String commitUser,
        long commitIdentifier,
        CommitKind commitKind,
        long timeMillis,
        OptionalLong totalRecordCount,
        OptionalLong deltaRecordCount,
        OptionalLong changelogRecordCount,
        OptionalLong watermark,
        Optional<String> statistics,
        Map<String, String> properties,
        OptionalLong nextRowId)
{
    public static final int CURRENT_VERSION = 3;
    public static final long FIRST_ID = 1;
    /**
     * What Paimon's batch jobs use. Its streaming jobs count checkpoints.
     */
    public static final long BATCH_COMMIT_IDENTIFIER = Long.MAX_VALUE;

    public Snapshot
    {
        checkArgument(id >= FIRST_ID, "snapshot id is %s", id);
        properties = ImmutableMap.copyOf(properties);
    }

    /**
     * Also holds for the copy that a server has rewritten, dropping the fields that it does not know.
     */
    public boolean isSameCommit(Snapshot other)
    {
        return id == other.id && deltaManifestList.fileName().equals(other.deltaManifestList.fileName());
    }

    public Optional<String> property(String key)
    {
        return Optional.ofNullable(properties.get(key));
    }
}
