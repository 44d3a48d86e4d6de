package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.store.SnapshotStore;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.Table;

import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds the snapshots that option {@code tag.automatic-creation} tags by period. After the newest automatic tag, the first
 * snapshot that was made after the end of the following period gets the next one.
 */
public final class AutomaticTags
{
    private final TableFiles table;
    private final TagPeriods periods;
    private long taggedId;
    // A tag is named after the start of its period
    private Optional<LocalDateTime> taggedPeriod = Optional.empty();

    private AutomaticTags(TableFiles table)
    {
        this.table = table;
        this.periods = TagPeriods.of(table.options());
        TagStore tags = new TagStore(table);
        tags.names().stream()
                .filter(name -> periods.start(name).isPresent())
                .max(Comparator.comparing(name -> periods.start(name).orElseThrow()))
                .flatMap(tags::find)
                .ifPresent(newest -> {
                    taggedId = newest.snapshot().id();
                    taggedPeriod = periods.start(newest.name());
                });
    }

    /**
     * The answer is exact up to the first snapshot that is due a tag, which is where expiry stops.
     */
    static Predicate<Snapshot> due(TableFiles table)
    {
        return tagsPeriods(table) ? new AutomaticTags(table)::isDue : _ -> false;
    }

    /**
     * The tags to create, oldest first, each with the id of its snapshot.
     */
    public static Map<String, Long> missing(Table table)
    {
        if (!tagsPeriods(table.files())) {
            return ImmutableMap.of();
        }
        AutomaticTags tags = new AutomaticTags(table.files());
        // Time does not go back, so most commits need to look no further
        return table.snapshots().latest().filter(tags::isDue).isPresent() ? tags.walk(table.snapshots()) : ImmutableMap.of();
    }

    /**
     * The oldest tags beyond {@code tag.num-retained-max}.
     */
    public static List<Tag> surplus(Table table)
    {
        return table.options().find(ExpiryOptions.TAGS_RETAINED_MAX).map(max -> {
            TagPeriods periods = TagPeriods.of(table.options());
            List<Tag> counted = StartTags.otherTags(table).stream().filter(tag -> !tagsPeriods(table.files()) || periods.start(tag.name()).isPresent()).toList();
            return counted.subList(0, Math.max(0, counted.size() - max));
        }).orElse(ImmutableList.of());
    }

    public static LocalDateTime commitTime(TableFiles table, Snapshot snapshot)
    {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(snapshot.timeMillis()), table.options().find(ExpiryOptions.PROCESS_TIME_ZONE).orElse(table.semantics().zone()));
    }

    private static boolean tagsPeriods(TableFiles table)
    {
        return switch (table.options().get(ExpiryOptions.TAG_CREATION)) {
            // A batch job tags the latest snapshot as it ends, and never an earlier one
            case NONE, BATCH -> false;
            case PROCESS_TIME, WATERMARK -> true;
        };
    }

    private Map<String, Long> walk(SnapshotStore snapshots)
    {
        Map<String, Long> missing = new LinkedHashMap<>();
        for (long id : snapshots.ids()) {
            Optional.of(id).filter(_ -> id > taggedId).flatMap(snapshots::find).filter(this::isDue).ifPresent(snapshot -> {
                LocalDateTime period = taggedPeriod.filter(_ -> table.options().get(ExpiryOptions.TAG_COMPLETION))
                        .map(previous -> previous.plus(periods.length()))
                        .orElseGet(() -> periods.lastEnded(timeOf(snapshot).orElseThrow()));
                missing.putIfAbsent(periods.names().format(period), id);
                taggedPeriod = Optional.of(period);
            });
        }
        return missing;
    }

    private boolean isDue(Snapshot snapshot)
    {
        LocalDateTime dueFrom = taggedPeriod.map(start -> start.plus(periods.length().multipliedBy(2)).plus(table.options().get(ExpiryOptions.TAG_DELAY))).orElse(LocalDateTime.MIN);
        return snapshot.id() > taggedId && timeOf(snapshot).filter(time -> !time.isBefore(dueFrom)).isPresent();
    }

    private Optional<LocalDateTime> timeOf(Snapshot snapshot)
    {
        if (table.options().get(ExpiryOptions.TAG_CREATION) == ExpiryOptions.TagCreation.PROCESS_TIME) {
            return Optional.of(commitTime(table, snapshot));
        }
        return snapshot.watermark().stream()
                .filter(time -> time != Long.MIN_VALUE)
                .mapToObj(time -> LocalDateTime.ofInstant(Instant.ofEpochMilli(time), table.options().get(ExpiryOptions.WATERMARK_TIME_ZONE)))
                .findAny();
    }
}
