package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.options.Treatment.Refused;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

import static dev.trinopaimon.format.options.Operation.CHANGE_FILES;
import static dev.trinopaimon.format.options.Operation.CHANGE_TAGS;
import static dev.trinopaimon.format.options.Operation.COMPACT;
import static dev.trinopaimon.format.options.Operation.READ;
import static dev.trinopaimon.format.options.Operation.WRITE_ROWS;
import static dev.trinopaimon.format.options.OptionTypes.COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.INDEXED_COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.INT;
import static dev.trinopaimon.format.options.OptionTypes.LONG;
import static dev.trinopaimon.format.options.OptionTypes.NAME;
import static dev.trinopaimon.format.options.OptionTypes.TEXT;
import static dev.trinopaimon.format.options.OptionTypes.TEXTS;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;
import static dev.trinopaimon.format.options.TableOption.Trait.DEFAULT_ONLY;
import static dev.trinopaimon.format.options.TableOption.Trait.IMMUTABLE;
import static dev.trinopaimon.format.options.TableOption.Trait.PER_QUERY;

/**
 * The options that ask for something that the connector cannot do.
 */
public final class RefusedOptions
{
    private static final Set<Operation> NEW_FILES = Sets.immutableEnumSet(WRITE_ROWS, COMPACT);
    private static final Set<Operation> ROWS = Sets.immutableEnumSet(READ, WRITE_ROWS, COMPACT);
    private static final Set<Operation> COMMITS = Sets.immutableEnumSet(WRITE_ROWS, COMPACT, CHANGE_FILES);
    private static final Set<Operation> ROWS_AND_COMMITS = Sets.union(ROWS, COMMITS);
    private static final Set<Operation> COMMITS_AND_TAGS = Sets.immutableEnumSet(WRITE_ROWS, COMPACT, CHANGE_FILES, CHANGE_TAGS);

    private static final Refused NO_SNAPSHOTS = new Refused(EnumSet.complementOf(EnumSet.of(READ)), "such a table has no snapshots, and its files are its user's own. Use Flink or Spark");
    private static final Refused PINNED = new Refused(ROWS, "it pins what every query reads. Remove it with SET PROPERTIES, and choose in the query");
    private static final Refused UNREADABLE = new Refused(ROWS_AND_COMMITS, "the connector cannot assemble the rows of such a table. Use Flink or Spark");
    private static final Refused INDIRECT_BLOBS = new Refused(NEW_FILES, "the connector cannot read or write such a column. Write with Flink or Spark");
    private static final Refused KEY_INDEXES = new Refused(COMMITS, "the index would go stale. Write with Flink or Spark, or remove the option");
    private static final Refused SEQUENCES = new Refused(COMMITS, "the connector numbers records in another way. Write with Flink or Spark");
    private static final Refused ENCRYPTED = new Refused(COMMITS, "the connector would write unencrypted files. Write with Flink or Spark");
    private static final Refused CALLBACKS = new Refused(COMMITS, "the connector cannot run these classes. Write with Flink or Spark, or remove the option");

    private static final OptionType<String> SCAN_MODE = oneOf(
            "default", "latest-full", "full", "latest", "latest-delta", "compacted-full", "from-timestamp", "from-creation-timestamp", "from-file-creation-time", "from-snapshot", "from-snapshot-full", "incremental")
            .whereNew(ImmutableSet.of("default", "latest-full", "full", "latest")::contains, "it chooses what one query reads, and cannot be stored in a table");

    public static final TableOption<String> TYPE = NO_SNAPSHOTS.unless("table", "materialized-table")
            .option("type", oneOf("table", "format-table", "materialized-table", "object-table", "lance-table", "iceberg-table"), "table").with(IMMUTABLE, DEFAULT_ONLY);
    public static final TableOption<String> BRANCH = new Refused(ROWS_AND_COMMITS, "it sends every statement to another branch. Remove it with SET PROPERTIES, and name the branch in the statement")
            .option("branch", TEXT, "main").with(PER_QUERY);
    public static final TableOption<Boolean> QUERY_AUTHORIZATION = new Refused(Sets.union(ROWS_AND_COMMITS, EnumSet.of(Operation.REPLACE)), "only a REST catalog knows the row filters and column masks, and those of a branch must also be main's. Read the table through that catalog")
            .whenTrue("query-auth.enabled");
    public static final TableOption<Boolean> SNAPSHOT_ORDERING = SEQUENCES.whenTrue("sequence.snapshot-ordering").with(IMMUTABLE);

    public static final TableOption<List<String>> BLOB_VIEW_COLUMNS = INDIRECT_BLOBS.option("blob-view-field", COLUMNS).with(IMMUTABLE, DEFAULT_ONLY);
    public static final TableOption<List<String>> VIDEO_COLUMNS = INDIRECT_BLOBS.option("video-frame-field", COLUMNS).with(IMMUTABLE, DEFAULT_ONLY);
    public static final TableOption<String> MAP_LAYOUT = new Refused(NEW_FILES, "the connector cannot read or write shredded maps. Write with Flink or Spark").unless("default")
            .option("fields.<column>.map.storage-layout", oneOf("default", "shared-shredding"), "default").with(DEFAULT_ONLY);
    public static final TableOption<List<String>> OTHER_FILE_INDEXES = new Refused(NEW_FILES, "only bloom-filter, bitmap and range-bitmap indexes are written. Write with Flink or Spark, or remove the option")
            .option("file-index.*.columns", INDEXED_COLUMNS);
    public static final TableOption<String> TAG_TO_PARTITION = new Refused(COMMITS_AND_TAGS, "the connector does not list tags as partitions in the metastore. Use Flink or Spark")
            .option("metastore.tag-to-partition", TEXT);

    public static final List<TableOption<?>> OTHERS = ImmutableList.of(
            UNREADABLE.whenTrue("chain-table.enabled").with(DEFAULT_ONLY),
            CALLBACKS.option("commit.callbacks", TEXTS, ""),
            PINNED.option("incremental-between", TEXT).with(PER_QUERY),
            PINNED.option("incremental-between-timestamp", TEXT).with(PER_QUERY),
            PINNED.option("incremental-to-auto-tag", TEXT).with(PER_QUERY),
            new Refused(ROWS, "the connector reads only Avro and ORC manifests. Use the Paimon release that wrote the table").unless("avro", "orc")
                    .option("manifest.format", NAME, "avro").with(DEFAULT_ONLY),
            ENCRYPTED.option("orc.encrypt", TEXT),
            ENCRYPTED.option("parquet.crypto.*", TEXT),
            ENCRYPTED.option("parquet.encryption.*", TEXT),
            KEY_INDEXES.option("pk-bitmap.index.columns", COLUMNS).with(DEFAULT_ONLY),
            KEY_INDEXES.option("pk-btree.index.columns", COLUMNS).with(DEFAULT_ONLY),
            UNREADABLE.whenTrue("pk-clustering-override").with(IMMUTABLE, DEFAULT_ONLY),
            KEY_INDEXES.option("pk-fm.index.columns", COLUMNS).with(DEFAULT_ONLY),
            KEY_INDEXES.option("pk-full-text.index.columns", COLUMNS).with(DEFAULT_ONLY),
            KEY_INDEXES.option("pk-multivalue.index.columns", COLUMNS).with(DEFAULT_ONLY),
            KEY_INDEXES.option("pk-vector.index.columns", COLUMNS).with(DEFAULT_ONLY),
            KEY_INDEXES.option("pk-*.index.columns", COLUMNS).with(DEFAULT_ONLY),
            new Refused(COMMITS, "the connector cannot write null keys. Write with Flink or Spark").whenTrue("primary-key.nullable").with(IMMUTABLE, DEFAULT_ONLY),
            PINNED.option("scan.bucket", INT).with(PER_QUERY),
            PINNED.option("scan.creation-time-millis", LONG).with(PER_QUERY),
            PINNED.option("scan.file-creation-time-millis", LONG).with(PER_QUERY),
            PINNED.when("compacted-full", "latest-delta").option("scan.mode", SCAN_MODE, "default").withFallbacks("log.scan"),
            PINNED.option("scan.snapshot-id", LONG).with(PER_QUERY),
            PINNED.option("scan.tag-name", TEXT).with(PER_QUERY),
            PINNED.option("scan.timestamp", TEXT).with(PER_QUERY),
            PINNED.option("scan.timestamp-millis", LONG).withFallbacks("log.scan.timestamp-millis").with(PER_QUERY),
            PINNED.option("scan.version", TEXT).with(PER_QUERY),
            PINNED.option("scan.watermark", LONG).with(PER_QUERY),
            new Refused(COMMITS_AND_TAGS, CALLBACKS.explanation()).option("tag.callbacks", TEXTS, ""),
            new Refused(COMMITS, "the connector would append rows that should replace others. Write with Spark, or remove the option").option("upsert-key", COLUMNS),
            SEQUENCES.unless("scan").option("write.sequence-number-init-mode", oneOf("scan", "snapshot"), "scan"));

    private RefusedOptions() {}
}
