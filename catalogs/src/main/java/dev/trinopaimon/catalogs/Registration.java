package dev.trinopaimon.catalogs;

import com.google.common.base.Throwables;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.CatalogErrors;
import dev.trinopaimon.format.catalog.NewRows;
import dev.trinopaimon.format.catalog.StagingArea;
import dev.trinopaimon.format.catalog.TableDirectories;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.Optional;
import java.util.function.BooleanSupplier;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_ERROR;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static dev.trinopaimon.format.catalog.CatalogErrors.cleanUpAfter;

/**
 * Brings a table's files and its entry in a {@link Registry} into being, or changes them, so that the two agree after any failure.
 */
record Registration(Registry registry, TablePlaces places, boolean externalTables)
{
    boolean create(TableName name, TableSchema schema)
    {
        if (registry.find(name).isPresent()) {
            return false;
        }
        Table table = places.tableAt(name, places.vacantLocation(name), schema);
        return TableDirectories.create(table) && register(table);
    }

    Table stage(TableName name, TableSchema schema, boolean replace)
    {
        Optional<Registry.Entry> existing = registry.find(name);
        if (replace && existing.filter(entry -> !entry.ownsFiles()).isPresent()) {
            throw CatalogErrors.cannotReplace(name, "as an external table");
        }
        Location location = existing.map(Registry.Entry::location).orElseGet(() -> places.vacantLocation(name));
        return places.directories(location).stage(places.tableAt(name, location, schema), replace);
    }

    boolean publish(Table staged, NewRows rows, boolean replace)
    {
        TableName name = staged.name();
        Optional<Registry.Entry> existing;
        Location target;
        try {
            existing = registry.find(name);
            target = StagingArea.holds(staged) ? existing.map(Registry.Entry::location).orElseGet(() -> places.vacantLocation(name)) : staged.paths().root();
        }
        catch (RuntimeException e) {
            cleanUpAfter(e, () -> discardWithRows(staged, rows));
            throw e;
        }
        if (existing.isPresent() && !(replace && StagingArea.holds(staged))) {
            discardWithRows(staged, rows);
            return false;
        }

        Table table = places.tableAt(name, target, staged.schema());
        boolean published = existing.isPresent() ? replace(staged, rows, table) : publishNew(staged, rows, table);
        if (published) {
            registry.registerPartitions(table);
        }
        return published;
    }

    void discard(Table staged)
    {
        Location root = staged.paths().root();
        places.directories(StagingArea.holds(staged) ? root.parentDirectory() : root).discard(staged);
    }

    boolean alter(Table table, TableSchema next)
    {
        return redefine(table.withSchema(next), Optional.of(table.schema()), () -> table.schemas().publish(next));
    }

    private boolean publishNew(Table staged, NewRows rows, Table table)
    {
        Location target = table.paths().root();
        try {
            if (!places.directories(target).publish(staged, rows, target, false)) {
                return false;
            }
        }
        catch (TrinoException e) {
            if (!StagingArea.holds(staged) && e.getErrorCode().equals(PAIMON_COMMIT_UNKNOWN.toErrorCode())) {
                // Without an entry there is no table, whatever became of the snapshot
                cleanUpAfter(e, () -> places.directories(target).delete(table.name(), target));
                throw new TrinoException(PAIMON_COMMIT_ERROR, "Cannot create table %s: %s".formatted(table.name(), Throwables.getRootCause(e)), e);
            }
            throw e;
        }
        return register(table);
    }

    private boolean replace(Table staged, NewRows rows, Table table)
    {
        Location target = table.paths().root();
        try {
            return redefine(table, storedSchema(table), () -> places.directories(target).publish(staged, rows, target, true));
        }
        finally {
            discard(staged);
        }
    }

    /**
     * The metastore comes first, because it may refuse a definition, and a published schema cannot be taken back.
     */
    private boolean redefine(Table next, Optional<TableSchema> previous, BooleanSupplier publish)
    {
        Runnable restore = () -> storedSchema(next).ifPresent(stored -> registry.describe(next.withSchema(stored), Optional.of(next.schema())));
        try {
            registry.describe(next, previous);
            if (publish.getAsBoolean()) {
                return true;
            }
        }
        catch (RuntimeException e) {
            cleanUpAfter(e, restore);
            throw e;
        }
        restore.run();
        return false;
    }

    /**
     * Deletes the new directory unless the table is, or may be, registered.
     */
    private boolean register(Table table)
    {
        Location location = table.paths().root();
        Runnable delete = () -> places.directories(location).delete(table.name(), location);
        try {
            if (registry.register(table, externalTables)) {
                return true;
            }
        }
        catch (RuntimeException e) {
            cleanUpAfter(e, () -> registry.find(table.name()).ifPresentOrElse(_ -> {}, delete));
            throw e;
        }
        // A rival may have registered this very directory
        if (registry.isForeignTable(table.name()) || registry.find(table.name()).filter(entry -> entry.location().path().equals(location.path())).isEmpty()) {
            delete.run();
        }
        return false;
    }

    private void discardWithRows(Table staged, NewRows rows)
    {
        rows.discard(staged);
        discard(staged);
    }

    private static Optional<TableSchema> storedSchema(Table table)
    {
        try {
            return table.loadBranch(TableName.MAIN_BRANCH).map(Table::schema);
        }
        catch (TrinoException _) {
            // A broken table can still be replaced
            return Optional.empty();
        }
    }
}
