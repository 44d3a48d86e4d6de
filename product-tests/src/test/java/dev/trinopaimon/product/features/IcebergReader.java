package dev.trinopaimon.product.features;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import io.trino.plugin.iceberg.IcebergPlugin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static java.util.UUID.randomUUID;

/**
 * Trino's Iceberg connector on the shared cluster, which opens the Iceberg metadata of Paimon tables.
 */
public final class IcebergReader
{
    private static final Supplier<IcebergReader> INSTANCE = Suppliers.memoize(IcebergReader::new);

    public static IcebergReader get()
    {
        return INSTANCE.get();
    }

    private IcebergReader()
    {
        SharedCluster.get().runner().installPlugin(new IcebergPlugin());
        SharedCluster.get().runner().createCatalog("iceberg", "iceberg", ImmutableMap.of(
                "iceberg.catalog.type", "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir", "file://" + Sql.oracle().warehouse().resolveSibling("iceberg-metastore"),
                "iceberg.register-table-procedure.enabled", "true",
                "fs.local.enabled", "true",
                "local.location", "/"));
        Sql.execute("CREATE SCHEMA iceberg.mirrors");
    }

    /**
     * Returns the SQL name of the table's newest Iceberg version.
     *
     * @param location the parent of the metadata folder
     */
    public String register(OracleTable table, Path location)
            throws IOException
    {
        String name = uniqueName("mirror");
        String version = Files.readString(location.resolve("metadata/version-hint.text"));
        // Trino registers only a file in the table's own folder. The manifests are read where they lie.
        Path file = Files.copy(location.resolve("metadata/v%s.metadata.json".formatted(version)), Files.createDirectories(table.directory().resolve("metadata")).resolve("0-%s.metadata.json".formatted(randomUUID())));
        Sql.execute("CALL iceberg.system.register_table('mirrors', '%s', 'file://%s', '%s')".formatted(name, table.directory(), file.getFileName()));
        return "iceberg.mirrors." + name;
    }
}
