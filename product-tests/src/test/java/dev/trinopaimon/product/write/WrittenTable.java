package dev.trinopaimon.product.write;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.testing.MaterializedResult;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A table of the shared cluster that both Trino and Paimon's library check. In statements, {@code %s} is its name.
 */
record WrittenTable(String name)
{
    static WrittenTable create(String columns, String properties)
    {
        WrittenTable table = unborn();
        table.execute("CREATE TABLE %s (" + columns + ")" + (properties.isEmpty() ? "" : " WITH (" + properties + ")"));
        return table;
    }

    static WrittenTable byPaimon(String columns, String... options)
    {
        WrittenTable table = unborn();
        SharedCluster.get().oracle().createTable(table.name(), columns, options);
        return table;
    }

    static WrittenTable unborn()
    {
        return new WrittenTable(SharedCluster.uniqueName("written"));
    }

    OracleTable oracle()
    {
        return SharedCluster.get().oracle().table(name);
    }

    MaterializedResult execute(String statement)
    {
        return SharedCluster.get().execute(statement.replace("%s", name));
    }

    void update(String statement, long rows)
    {
        assertThat(execute(statement).getUpdateCount()).as(statement).hasValue(rows);
    }

    void assertFails(String statement, ErrorCodeSupplier code, String... messageParts)
    {
        assertTrinoExceptionThrownBy(() -> execute(statement)).hasErrorCode(code).hasMessageContainingAll(messageParts);
    }

    void assertRows(String... rows)
    {
        assertRows(Arrays.asList(rows), name);
    }

    void assertRows(List<String> rows, String description)
    {
        List<String> expected = ImmutableList.sortedCopyOf(rows);
        assertThat(oracle().read()).as("read by Paimon: %s", description).isEqualTo(expected);
        assertThat(SharedCluster.get().read(name)).as("read by Trino: %s", description).isEqualTo(expected);
    }

    Snapshot latestSnapshot()
    {
        return oracle().open().snapshots().latest().orElseThrow();
    }

    List<ManifestEntry> entries()
    {
        return SnapshotFiles.liveEntries(oracle().open(), latestSnapshot(), _ -> true);
    }

    List<DataFileMeta> dataFiles()
    {
        return entries().stream().map(ManifestEntry::file).toList();
    }

    /**
     * Every file in the table's directory.
     */
    Set<Path> files()
    {
        try (Stream<Path> paths = Files.walk(oracle().directory())) {
            return paths.filter(Files::isRegularFile).collect(toImmutableSet());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
