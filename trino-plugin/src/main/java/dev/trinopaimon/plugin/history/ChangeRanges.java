package dev.trinopaimon.plugin.history;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.TableVersions;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static java.util.Locale.ENGLISH;

/**
 * Turns the ranges that {@code table_changes} takes into scans. A range leaves out its start and includes its end.
 */
final class ChangeRanges
{
    private enum Mode
    {
        DELTA, CHANGELOG, DIFF
    }

    private final Table table;
    private final SnapshotHistory history;
    private final Optional<Mode> mode;

    ChangeRanges(Table table, String mode)
    {
        this.table = table;
        this.history = new SnapshotHistory(table);
        this.mode = switch (mode.toLowerCase(ENGLISH)) {
            case "auto" -> Optional.empty();
            case "delta" -> Optional.of(Mode.DELTA);
            case "changelog" -> Optional.of(Mode.CHANGELOG);
            case "diff" -> Optional.of(Mode.DIFF);
            default -> throw invalid("mode '%s' is not one of auto, delta, changelog and diff".formatted(mode));
        };
    }

    PaimonTableHandle betweenVersions(String range)
    {
        List<String> ends = ends(range);
        List<Snapshot> tagged = ends.stream().flatMap(name -> new TagStore(table.files()).find(name).stream()).map(Tag::snapshot).collect(toImmutableList());
        if (tagged.size() == 2) {
            checkOrder(tagged.getFirst().id(), tagged.getLast().id());
            return scan(mode.orElse(Mode.DIFF), tagged.getFirst().id(), Optional.of(tagged.getFirst()), Optional.of(tagged.getLast()));
        }
        List<Long> ids = numbers(ends, "two tags or two snapshot ids");
        long start = ids.getFirst();
        Mode kind = mode.orElseGet(this::defaultKind);
        Optional<Snapshot> diffStart = kind == Mode.DIFF && start > 0 ? Optional.of(history.byId(start)) : Optional.empty();
        return scan(kind, start, diffStart, Optional.of(history.byId(ids.getLast())));
    }

    PaimonTableHandle betweenTimes(String range)
    {
        List<Long> millis = numbers(ends(range), "two times in milliseconds");
        Optional<Snapshot> start = at(millis.getFirst());
        return scan(mode.orElseGet(this::defaultKind), start.map(Snapshot::id).orElse(0L), start, at(millis.getLast()));
    }

    /**
     * Empty before the first commit. What the table held before its earliest snapshot is unknown once any has expired.
     */
    private Optional<Snapshot> at(long millis)
    {
        boolean complete = table.snapshots().earliestId().orElse(Snapshot.FIRST_ID) == Snapshot.FIRST_ID;
        return complete ? history.findByTime(millis) : Optional.of(history.byTime(millis));
    }

    private PaimonTableHandle scan(Mode kind, long afterId, Optional<Snapshot> start, Optional<Snapshot> end)
    {
        Table current = TableVersions.withSchemaFor(table, end);
        // The changes of a table that was since replaced have the columns that it had then
        Table then = end.map(Snapshot::schemaId).filter(history::isReplacedSince).map(id -> table.withSchema(table.schema(id))).orElse(current);
        Optional<Snapshot> first = kind == Mode.DIFF ? start : end.filter(last -> last.id() > afterId).flatMap(_ -> table.snapshots().find(afterId + 1));
        if (first.filter(snapshot -> new SnapshotHistory(then).isReplacedSince(snapshot.schemaId())).isPresent()) {
            throw invalid("the table was replaced within the range; ask for the changes before and after that separately");
        }
        PaimonTableHandle handle = PaimonTableHandle.of(then, end);
        return TableVersions.select(table.files(), handle, switch (kind) {
            case DELTA -> new Selection.Delta(afterId);
            case CHANGELOG -> new Selection.Changelog(afterId);
            case DIFF -> new Selection.Diff(start);
        });
    }

    private Mode defaultKind()
    {
        return table.semantics().changelog() == ChangelogProducer.NONE ? Mode.DELTA : Mode.CHANGELOG;
    }

    private List<String> ends(String range)
    {
        List<String> ends = Splitter.on(',').trimResults().splitToList(range);
        if (ends.size() != 2) {
            throw invalid("range '%s' is not 'start,end'".formatted(range));
        }
        return ends;
    }

    private List<Long> numbers(List<String> ends, String expected)
    {
        List<Long> numbers = ends.stream().map(Longs::tryParse).filter(number -> number != null && number >= 0).collect(toImmutableList());
        if (numbers.size() != 2) {
            throw invalid("range '%s' is not %s".formatted(String.join(",", ends), expected));
        }
        checkOrder(numbers.getFirst(), numbers.getLast());
        return numbers;
    }

    private void checkOrder(long start, long end)
    {
        if (start > end) {
            throw invalid("the range starts at %s, after its end at %s".formatted(start, end));
        }
    }

    TrinoException invalid(String reason)
    {
        return new TrinoException(INVALID_FUNCTION_ARGUMENT, "Cannot read the changes of table %s: %s".formatted(table.name(), reason));
    }
}
