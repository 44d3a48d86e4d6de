package dev.trinopaimon.catalogs.testing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.storage.LocalStorage;
import dev.trinopaimon.format.store.ManifestCache;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import io.trino.filesystem.Location;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.types.DataTypes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * The tables and views that the tests of all catalogs use.
 */
public final class CatalogValues
{
    private static final DataField ID = new DataField(0, "id", DataType.fromJson("\"INT\""), Optional.empty(), Optional.empty());

    private CatalogValues() {}

    public static TableEnvironment localEnvironment(Path directory)
    {
        return new TableEnvironment(new LocalStorage(ImmutableList.of(Location.of("file://" + directory)), UnaryOperator.identity()), new ManifestCache(0), ZoneOffset.UTC);
    }

    /**
     * An append table with the one column {@code id INT}.
     */
    public static TableSchema idSchema(Map<String, String> options)
    {
        return new TableSchema(TableSchema.CURRENT_VERSION, 0, ImmutableList.of(ID), 0, ImmutableList.of(), ImmutableList.of(), options, Optional.empty(), 0);
    }

    public static Schema paimonIdSchema()
    {
        return Schema.newBuilder().column("id", DataTypes.INT()).build();
    }

    public static View idView(String query)
    {
        return new View(ImmutableList.of(ID), query, ImmutableMap.of("trino", query), Optional.empty(), ImmutableMap.of());
    }

    public static FileStoreTable paimonInsert(org.apache.paimon.catalog.Catalog paimon, TableName name, int id)
    {
        try {
            FileStoreTable table = (FileStoreTable) paimon.getTable(identifier(name));
            BatchWriteBuilder builder = table.newBatchWriteBuilder();
            try (BatchTableWrite writer = builder.newWrite(); BatchTableCommit commit = builder.newCommit()) {
                writer.write(GenericRow.of(id));
                commit.commit(writer.prepareCommit());
            }
            return table;
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * The rows that Paimon reads through its own catalog.
     */
    public static List<String> paimonRows(org.apache.paimon.catalog.Catalog paimon, TableName name)
            throws Exception
    {
        return TextRows.of(OracleTable.rows(paimon.getTable(identifier(name)).newReadBuilder()));
    }

    public static Identifier identifier(TableName name)
    {
        return Identifier.create(name.database(), name.table());
    }

    public static TrinoException assertFails(ThrowingCallable action, ErrorCodeSupplier code, String... messageParts)
    {
        TrinoException failure = assertThatExceptionOfType(TrinoException.class).isThrownBy(action).withMessageContainingAll(messageParts).actual();
        assertThat(failure.getErrorCode()).as(failure.getMessage()).isEqualTo(code.toErrorCode());
        return failure;
    }
}
