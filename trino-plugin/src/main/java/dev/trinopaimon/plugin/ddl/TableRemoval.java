package dev.trinopaimon.plugin.ddl;

import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.OutlyingFiles;
import dev.trinopaimon.maintenance.iceberg.IcebergMirror;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.TableHandles;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorTableHandle;

import java.util.Optional;

/**
 * DROP TABLE, also for the files that a table keeps outside its folder.
 */
final class TableRemoval
{
    private static final Logger log = Logger.get(TableRemoval.class);

    private TableRemoval() {}

    /**
     * @param handle may be that of a broken table, which is dropped all the same
     */
    static void drop(Catalog catalog, ConnectorTableHandle handle)
    {
        Optional<Table> table = handle instanceof PaimonTableHandle readable ? Optional.of(readable.table().open(catalog.environment())) : Optional.empty();
        Optional<OutlyingFiles> outlying = Optional.empty();
        try {
            outlying = table.filter(found -> found.options().findRefusal(Operation.DELETE_FILES).isEmpty()).map(OutlyingFiles::new);
        }
        catch (TrinoException e) {
            log.warn(e, "The external files of table %s stay, because they cannot be listed", TableHandles.storedName(handle));
        }
        catalog.dropTable(TableHandles.storedName(handle));
        table.ifPresent(IcebergMirror::remove);
        try {
            outlying.ifPresent(OutlyingFiles::deleteAfterDrop);
        }
        catch (TrinoException e) {
            // The table is gone, so the statement must not report a failure
            log.warn(e, "Some external files of the dropped table %s stay", TableHandles.storedName(handle));
        }
    }
}
