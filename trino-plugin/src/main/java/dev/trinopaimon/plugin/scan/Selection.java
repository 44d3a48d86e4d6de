package dev.trinopaimon.plugin.scan;

import dev.trinopaimon.format.snapshot.Snapshot;

import java.util.Optional;

/**
 * What a scan shows of its handle's snapshot.
 *
 * @param afterId where a range of changes starts, exclusively
 * @param diffStart the snapshot with that id for a diff, which a tag may hold after it has expired
 */
public record Selection(Kind kind, long afterId, Optional<Snapshot> diffStart)
{
    public enum Kind
    {
        LATEST,
        PAST,
        /**
         * No rows: the handle stands for a branch whose definition the session changes.
         */
        DEFINITION,
        READ_OPTIMIZED,
        AUDIT_LOG,
        DELTA,
        CHANGELOG,
        DIFF,
    }

    public static Selection of(Kind kind)
    {
        return new Selection(kind, 0, Optional.empty());
    }

    public boolean showsRowKinds()
    {
        return switch (kind) {
            case LATEST, PAST, DEFINITION, READ_OPTIMIZED -> false;
            case AUDIT_LOG, DELTA, CHANGELOG, DIFF -> true;
        };
    }
}
