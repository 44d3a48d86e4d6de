package dev.trinopaimon.writer;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.scan.ReadSupport;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.TrinoException;

/**
 * Refuses tables that a write would damage, because they expect something of their writers that this one does not do.
 */
public final class WriteSupport
{
    private WriteSupport() {}

    /**
     * Checks a table for any change of its files.
     */
    public static void checkChangeable(Table table)
    {
        checkCommits(table, Operation.CHANGE_FILES);
    }

    public static void checkWritable(Table table)
    {
        checkNewFiles(table, Operation.WRITE_ROWS);
    }

    public static void checkCompactable(Table table)
    {
        checkNewFiles(table, Operation.COMPACT);
    }

    private static void checkCommits(Table table, Operation operation)
    {
        if (table.options().get(CoreOptions.METASTORE_PARTITIONS) && table.environment().services().partitions().isEmpty()) {
            throw refusal(table.semantics(), "with option '%s', it must be written through its metastore (metastore=hive)".formatted(CoreOptions.METASTORE_PARTITIONS.key()));
        }
        table.semantics().checkAllows(operation);
    }

    private static void checkNewFiles(Table table, Operation operation)
    {
        checkCommits(table, operation);
        ReadSupport.check(table.files());
        RollingFileWriter.checkWritable(table.files());
        if (table.semantics().isKeyed()) {
            // Fails for an aggregate function that a flush could not apply
            MergeEngines.create(table.semantics(), table.schema().fields());
        }
    }

    public static void checkBase(TableSemantics table, Snapshot base)
    {
        if (base.version() > Snapshot.CURRENT_VERSION) {
            throw refusal(table, "snapshot %s has version %s".formatted(base.id(), base.version()));
        }
    }

    private static TrinoException refusal(TableSemantics table, String reason)
    {
        return TableErrors.unsupported(table.name(), "write", reason);
    }
}
