package dev.trinopaimon.plugin.handle;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Longs;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.semantics.TableKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.plugin.config.PaimonSessionProperties;
import dev.trinopaimon.plugin.type.TimeText;
import dev.trinopaimon.reader.scan.ReadSupport;
import dev.trinopaimon.reader.scan.TableScan;
import io.airlift.slice.Slice;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.PointerType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import static io.trino.spi.StandardErrorCode.AMBIGUOUS_NAME;
import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TinyintType.TINYINT;

/**
 * Picks the branch, snapshot and schema that a statement sees of a table.
 */
public final class TableVersions
{
    // The versions that TableViews asks for, after the name of a branch or a snapshot id if it has one. No tag or branch has a slash in its name.
    public static final String READ_OPTIMIZED = "/ro";
    public static final String AUDIT_LOG = "/audit_log";
    public static final String ROWS = "/row_tracking";

    private static final Map<String, Selection> VIEW_SELECTIONS = ImmutableMap.of(READ_OPTIMIZED, new Selection.ReadOptimized(), AUDIT_LOG, new Selection.AuditLog(), ROWS, new Selection.Past());

    private TableVersions() {}

    /**
     * The latest snapshot, or the one that the session's properties choose.
     *
     * @param latest gives a branch at the snapshot that the query takes for its latest
     */
    public static PaimonTableHandle ofSession(ConnectorSession session, Table table, Function<Table, PaimonTableHandle> latest)
    {
        return chosenBy(session, table).map(snapshot -> past(table, snapshot)).orElseGet(() -> latest.apply(table));
    }

    public static Optional<Snapshot> chosenBy(ConnectorSession session, Table table)
    {
        Optional<Long> id = PaimonSessionProperties.scanSnapshotId(session);
        Optional<Long> millis = PaimonSessionProperties.scanTimestampMillis(session);
        if (id.isPresent() && millis.isPresent()) {
            throw new TrinoException(INVALID_SESSION_PROPERTY, "Cannot read table %s: set only one of scan_snapshot_id and scan_timestamp_millis".formatted(table.name()));
        }
        SnapshotHistory history = new SnapshotHistory(table);
        return id.map(history::byId).or(() -> millis.map(history::byTime));
    }

    public static PaimonTableHandle of(ConnectorSession session, Table table, ConnectorTableVersion version, Function<Table, PaimonTableHandle> latest)
    {
        Type type = version.getVersionType();
        if (version.getPointerType() == PointerType.TEMPORAL) {
            return past(table, new SnapshotHistory(table).byTime(epochMillis(session, type, version.getVersion())));
        }
        if (type instanceof VarcharType) {
            return named(session, table, ((Slice) version.getVersion()).toStringUtf8(), latest);
        }
        if (ImmutableSet.<Type>of(TINYINT, SMALLINT, INTEGER, BIGINT).contains(type)) {
            return past(table, new SnapshotHistory(table).byId((long) version.getVersion()));
        }
        throw TableErrors.unsupported(table.name(), "read", "a version is a snapshot id or the name of a tag or branch, not a " + type.getDisplayName());
    }

    /**
     * A snapshot that is read after the schema can be newer than it.
     */
    public static Table withSchemaFor(Table table, Optional<Snapshot> snapshot)
    {
        return snapshot.map(Snapshot::schemaId).filter(id -> id > table.schema().id()).map(id -> table.withSchema(table.schema(id))).orElse(table);
    }

    public static PaimonTableHandle select(TableFiles table, PaimonTableHandle handle, Selection selection)
    {
        ReadSupport.check(table);
        if (table.semantics().kind() != TableKind.SNAPSHOTS) {
            throw TableErrors.unsupported(table.name(), "read the history of", "with its option 'type' it has no snapshots");
        }
        TableScan.otherBranchOption(table).ifPresent(option -> {
            throw TableErrors.unsupported(table.name(), "read the history of", "option '%s' makes it show rows of another branch".formatted(option));
        });
        return handle.withSelection(selection);
    }

    private static PaimonTableHandle named(ConnectorSession session, Table table, String name, Function<Table, PaimonTableHandle> latest)
    {
        Optional<Selection> ofView = Optional.ofNullable(VIEW_SELECTIONS.get(name.substring(Math.max(0, name.lastIndexOf('/')))));
        if (ofView.isPresent()) {
            Selection selection = ofView.orElseThrow();
            String version = name.substring(0, name.lastIndexOf('/'));
            Optional<Snapshot> snapshot = Optional.ofNullable(Longs.tryParse(version)).map(new SnapshotHistory(table)::byId);
            if (snapshot.isPresent()) {
                return past(table, snapshot.orElseThrow()).withSelection(selection);
            }
            Table branch = version.isEmpty() ? table : branch(table, version);
            return select(branch.files(), latest.apply(branch), selection);
        }
        Optional<Tag> tag = new TagStore(table.files()).find(name);
        if (tag.isEmpty() && name.contains("/")) {
            return withinBranch(session, branch(table, branchOf(name)), name.substring(name.indexOf('/') + 1));
        }
        Optional<Table> branch = TagStore.isValidName(name) ? table.loadBranch(name) : Optional.empty();
        if (tag.isPresent() && branch.isPresent()) {
            // The engine asks for t@name and FOR VERSION AS OF 'name' in the same way
            throw new TrinoException(AMBIGUOUS_NAME, "Table %s has both a tag and a branch '%s'".formatted(table.name(), name));
        }
        SnapshotHistory history = new SnapshotHistory(table);
        return branch.map(latest).orElseGet(() -> past(table, tag.map(Tag::snapshot)
                .or(() -> Optional.ofNullable(Longs.tryParse(name)).map(history::byId))
                .orElseThrow(() -> history.missing("tag or branch '%s'".formatted(name)))));
    }

    /**
     * The branch that a version such as {@code dev} or {@code dev/3} reads, if it names one.
     */
    public static String branchOf(String version)
    {
        return version.contains("/") ? version.substring(0, version.indexOf('/')) : version;
    }

    /**
     * @param version a tag, a snapshot id, or a time in the session's zone unless it has its own
     */
    private static PaimonTableHandle withinBranch(ConnectorSession session, Table branch, String version)
    {
        SnapshotHistory history = new SnapshotHistory(branch);
        return past(branch, new TagStore(branch.files()).find(version).map(Tag::snapshot)
                .or(() -> Optional.ofNullable(Longs.tryParse(version)).map(history::byId))
                .or(() -> TimeText.parse(version, session.getTimeZoneKey().getZoneId()).map(time -> history.byTime(time.toEpochMilli())))
                .orElseThrow(() -> history.missing("tag, snapshot or time '%s' on branch '%s'".formatted(version, branch.paths().branch()))));
    }

    public static Table branch(Table table, String name)
    {
        return Optional.of(name).filter(TagStore::isValidName).flatMap(table::loadBranch)
                .orElseThrow(() -> new TrinoException(StandardErrorCode.BRANCH_NOT_FOUND, "Table %s has no branch '%s'".formatted(table.name(), name)));
    }

    public static PaimonTableHandle latest(Table table)
    {
        Optional<Snapshot> snapshot = table.snapshots().latest();
        return PaimonTableHandle.of(withSchemaFor(table, snapshot), snapshot);
    }

    /**
     * Takes the options of that time too, because they name its columns and say how its files merge.
     */
    private static PaimonTableHandle past(Table table, Snapshot snapshot)
    {
        Table then = table.withSchema(table.schema(snapshot.schemaId()));
        ReadSupport.check(table.files());
        return select(then.files(), PaimonTableHandle.of(then, Optional.of(snapshot)), new Selection.Past());
    }

    private static long epochMillis(ConnectorSession session, Type type, Object value)
    {
        ZoneId zone = session.getTimeZoneKey().getZoneId();
        return switch (type) {
            case DateType _ -> LocalDate.ofEpochDay((long) value).atStartOfDay(zone).toInstant().toEpochMilli();
            case TimestampType _ -> LocalDateTime.ofInstant(EpochTime.fromNative(type, value).toInstant(), ZoneOffset.UTC).atZone(zone).toInstant().toEpochMilli();
            case TimestampWithTimeZoneType _ -> EpochTime.fromNative(type, value).toInstant().toEpochMilli();
            default -> throw new TrinoException(NOT_SUPPORTED, "Unsupported type for a point in time: " + type.getDisplayName());
        };
    }
}
