package dev.trinopaimon.format.model;

import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * A named copy of a snapshot, which keeps that snapshot's files after it expires.
 *
 * @param createTime the creator's local wall clock; stored only together with a retention
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/snapshot/">Paimon's specification</a>
 */
public record Tag(String name, Snapshot snapshot, Optional<LocalDateTime> createTime, Optional<Duration> retention)
{
    public Tag
    {
        requireNonNull(name, "name is null");
        requireNonNull(snapshot, "snapshot is null");
        requireNonNull(createTime, "createTime is null");
        requireNonNull(retention, "retention is null");
    }

    public boolean isExpiredAt(LocalDateTime now)
    {
        return createTime.isPresent() && retention.isPresent() && Duration.between(createTime.orElseThrow(), now).compareTo(retention.orElseThrow()) > 0;
    }
}
