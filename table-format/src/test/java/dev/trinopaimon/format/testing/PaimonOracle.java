package dev.trinopaimon.format.testing;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.FileSystemCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypeJsonParser;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Apache Paimon's own library on a local warehouse. Nothing is cached, so it always sees what others have committed.
 */
public final class PaimonOracle
{
    public static final String DATABASE = "test";

    private final Path warehouse;
    private final Catalog catalog;

    public PaimonOracle(Path warehouse)
    {
        this(warehouse, "");
    }

    /**
     * @param scheme what the paths that Paimon stores start with, such as {@code file://}
     */
    public PaimonOracle(Path warehouse, String scheme)
    {
        this.warehouse = warehouse.toAbsolutePath();
        this.catalog = new FileSystemCatalog(LocalFileIO.create(), new org.apache.paimon.fs.Path(scheme + this.warehouse));
    }

    public Path warehouse()
    {
        return warehouse;
    }

    public Catalog catalog()
    {
        return catalog;
    }

    /**
     * @param columns scalar columns such as {@code "k INT, v DECIMAL(5, 2)"}
     * @param options such as {@code "primary-key=k"}, {@code "partition=a,b"} and {@code "bucket=4"}
     */
    public OracleTable createTable(String name, String columns, String... options)
    {
        Schema.Builder schema = Schema.newBuilder();
        for (String column : Splitter.onPattern(",(?![^(]*\\))").trimResults().split(columns)) {
            List<String> parts = Splitter.on(' ').limit(2).splitToList(column);
            schema.column(parts.getFirst(), DataTypeJsonParser.parseAtomicTypeSQLString(parts.getLast()));
        }
        return createTable(name, schema, options);
    }

    public OracleTable createTable(String name, Schema.Builder schema, String... options)
    {
        for (String option : options) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(option);
            schema.option(parts.getFirst(), parts.getLast());
        }
        return createTable(DATABASE, name, schema.build());
    }

    public OracleTable createTable(String database, String name, Schema schema)
    {
        return call(() -> {
            catalog.createDatabase(database, true);
            catalog.createTable(Identifier.create(database, name), schema, false);
            return table(database, name);
        });
    }

    public OracleTable table(String name)
    {
        return table(DATABASE, name);
    }

    public OracleTable table(String database, String name)
    {
        return new OracleTable(this, Identifier.create(database, name));
    }

    static <T> T call(Callable<T> action)
    {
        try {
            return action.call();
        }
        catch (Exception e) {
            Throwables.throwIfUnchecked(e);
            throw new IllegalStateException(e);
        }
    }
}
