package dev.trinopaimon.product.releases;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.FileSystemCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.TableWrite;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

import static dev.trinopaimon.product.releases.ReleaseTable.DYNAMIC_BUCKET;

/**
 * Writes each {@link ReleaseTable} with whichever Paimon is on the class path. It is compiled once, so it keeps to the calls that
 * are binary compatible from Paimon 0.5 on.
 */
public final class ReleaseWriter
{
    static final String RELEASE_WITH_ORC_MANIFESTS = "1.0.1";
    private static final int KEYS = 120;

    private final Catalog catalog;
    private final Identifier identifier;
    private final ReleaseTable kind;
    private final Map<String, String> options;
    private final Random random;
    private final boolean nestedTypes;
    private final boolean comparesSequenceField;

    /**
     * @param arguments the warehouse, the database and the release
     */
    static void main(String[] arguments)
            throws Exception
    {
        System.out.println("Writing with " + Catalog.class.getProtectionDomain().getCodeSource().getLocation());
        Catalog catalog = new FileSystemCatalog(LocalFileIO.create(), new Path(arguments[0]));
        catalog.createDatabase(arguments[1], false);
        String release = arguments[2];
        for (ReleaseTable kind : ReleaseTable.values()) {
            if (kind.isWrittenBy(release)) {
                new ReleaseWriter(catalog, Identifier.create(arguments[1], kind.tableName()), kind, kind.options(), release).write();
            }
        }
        if (release.equals(RELEASE_WITH_ORC_MANIFESTS)) {
            ReleaseTable twin = ReleaseTable.DELETION_VECTORS_PARQUET;
            Map<String, String> options = new HashMap<>(twin.options());
            options.put("manifest.format", "orc");
            new ReleaseWriter(catalog, Identifier.create(arguments[1], "orc_manifests"), twin, options, release).write();
        }
        new ReleaseQuirks(catalog, arguments[1]).write(release);
        System.exit(0);
    }

    private ReleaseWriter(Catalog catalog, Identifier identifier, ReleaseTable kind, Map<String, String> options, String release)
    {
        this.catalog = catalog;
        this.identifier = identifier;
        this.kind = kind;
        this.comparesSequenceField = release.compareTo("0.8") > 0;
        this.nestedTypes = release.compareTo("0.8") > 0 || !"parquet".equals(options.get("file.format"));
        this.options = options;
        this.random = new Random(kind.name().hashCode());
    }

    private void write()
            throws Exception
    {
        catalog.createTable(identifier, schema(), false);
        commit(100, false);
        commit(30, kind.hasPrimaryKey());
        commit(30, false);
        catalog.alterTable(
                identifier,
                ImmutableList.of(
                        SchemaChange.renameColumn("ratio", "share"),
                        SchemaChange.dropColumn("flag"),
                        SchemaChange.addColumn("flag", DataTypes.BOOLEAN()),
                        SchemaChange.updateColumnType("stock", DataTypes.BIGINT())),
                false);
        commit(20, false);
    }

    private Schema schema()
    {
        Schema.Builder schema = Schema.newBuilder()
                .column("id", DataTypes.INT())
                .column("day", DataTypes.DATE())
                .column("amount", DataTypes.BIGINT())
                .column("stock", DataTypes.INT())
                .column("flag", DataTypes.BOOLEAN())
                .column("price", DataTypes.DECIMAL(20, 3))
                .column("name", DataTypes.STRING())
                .column("ratio", DataTypes.DOUBLE())
                .column("moment", DataTypes.TIMESTAMP(6))
                .options(options);
        if (nestedTypes) {
            schema.column("tags", DataTypes.ARRAY(DataTypes.STRING()))
                    .column("counts", DataTypes.MAP(DataTypes.STRING(), DataTypes.INT()))
                    .column("point", DataTypes.ROW(DataTypes.INT(), DataTypes.STRING()));
        }
        if (kind.hasPrimaryKey()) {
            schema.primaryKey("id", "day");
        }
        return schema.build();
    }

    private void commit(int percentOfKeys, boolean fullCompaction)
            throws Exception
    {
        Table table = catalog.getTable(identifier);
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"));
                BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            // The override in BatchTableWrite is new in Paimon 2
            ((TableWrite) write).withIOManager(scratch);
            for (int id = 0; id < KEYS; id++) {
                if (random.nextInt(100) >= percentOfKeys) {
                    continue;
                }
                GenericRow row = row(table.rowType().getFields(), id);
                if (kind == DYNAMIC_BUCKET) {
                    write.write(row, id % 2);
                }
                else {
                    write.write(row);
                }
            }
            if (fullCompaction) {
                for (Split split : table.newReadBuilder().newScan().plan().splits()) {
                    write.compact(((DataSplit) split).partition(), ((DataSplit) split).bucket(), true);
                }
            }
            commit.commit(write.prepareCommit());
        }
    }

    private GenericRow row(List<DataField> fields, int id)
    {
        GenericRow row = new GenericRow(fields.size());
        row.setField(0, id);
        row.setField(1, id < KEYS / 2 ? -1 : 20_000);
        for (int field = 2; field < fields.size(); field++) {
            if (!comparesSequenceField && fields.get(field).name().equals(options.get("sequence.field"))) {
                // Early releases store the value as the sequence number, so it cannot be null, and a tie has no defined winner
                row.setField(field, random.nextLong());
            }
            else {
                row.setField(field, random.nextInt(8) == 0 ? null : value(fields.get(field)));
            }
        }
        if (kind.takesDeletes() && random.nextInt(6) == 0) {
            row.setRowKind(RowKind.DELETE);
        }
        return row;
    }

    private Object value(DataField field)
    {
        return switch (field.type().getTypeRoot().name()) {
            case "BOOLEAN" -> random.nextBoolean();
            case "INTEGER" -> random.nextInt();
            case "BIGINT" -> random.nextLong(-20, 20);
            case "DOUBLE" -> random.nextGaussian();
            case "DECIMAL" -> Decimal.fromBigDecimal(BigDecimal.valueOf(random.nextLong(), 3), 20, 3);
            case "VARCHAR" -> text();
            case "TIMESTAMP_WITHOUT_TIME_ZONE" -> Timestamp.fromEpochMillis(random.nextLong(-2_000_000_000_000L, 2_000_000_000_000L), random.nextInt(1000) * 1000);
            case "ARRAY" -> new GenericArray(new Object[] {text(), text()});
            case "MAP" -> new GenericMap(ImmutableMap.of(text(), random.nextInt()));
            case "ROW" -> GenericRow.of(random.nextInt(), text());
            default -> throw new IllegalArgumentException("No values for " + field);
        };
    }

    private BinaryString text()
    {
        return BinaryString.fromString("é" + Long.toString(random.nextLong() >>> random.nextInt(64), 36));
    }
}
