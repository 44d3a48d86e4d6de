package dev.trinopaimon.product.differential;

import com.google.common.base.Splitter;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.product.ddl.Sql;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Format tables and object tables. Paimon's filesystem catalog opens them but does not create them, so the tests write the schema file.
 */
public final class UserFileTables
{
    private UserFileTables() {}

    /**
     * @param options such as {@code "type=format-table,file.format=orc"}
     */
    public static Table create(String name, String options, Schema.Builder definition)
    {
        TableSchema schema = TableSchema.create(0, definition.options(Splitter.on(',').withKeyValueSeparator('=').split(options)).build());
        try {
            Files.writeString(Files.createDirectories(Sql.oracle().table(name).directory().resolve("schema")).resolve("schema-0"), schema.toString());
            return Sql.oracle().catalog().getTable(Identifier.create(PaimonOracle.DATABASE, name));
        }
        catch (IOException | Catalog.TableNotExistException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void insert(Table table, List<? extends List<?>> rows)
    {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (BatchTableWrite writer = builder.newWrite(); BatchTableCommit commit = builder.newCommit()) {
            for (List<?> row : rows) {
                writer.write(PaimonValues.toPaimonRow(table.rowType(), row));
            }
            commit.commit(writer.prepareCommit());
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Paimon would take the schema file for data, so that is hidden meanwhile.
     */
    public static List<List<Object>> rows(Table table)
    {
        File schemas = Sql.oracle().table(table.name()).directory().resolve("schema").toFile();
        File hidden = new File(schemas.getParentFile().getParentFile(), table.name() + "-schema");
        assertThat(schemas.renameTo(hidden)).isTrue();
        List<List<Object>> rows = OracleTable.rows(table.newReadBuilder());
        assertThat(hidden.renameTo(schemas)).isTrue();
        return rows;
    }
}
