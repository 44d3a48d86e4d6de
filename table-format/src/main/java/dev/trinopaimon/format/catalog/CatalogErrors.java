package dev.trinopaimon.format.catalog;

import com.google.common.base.Throwables;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;

public final class CatalogErrors
{
    private CatalogErrors() {}

    public static TrinoException fileSystemFailure(String action, IOException cause)
    {
        return new TrinoException(PAIMON_FILESYSTEM_ERROR, "Cannot %s: %s".formatted(action, Throwables.getRootCause(cause)), cause);
    }

    public static TrinoException occupied(TableName name, Location directory)
    {
        return new TrinoException(PAIMON_FILESYSTEM_ERROR, "Cannot create table %s: %s holds files that belong to no table".formatted(name, directory));
    }

    public static TrinoException renameTargetExists(TableName source, TableName target)
    {
        return new TrinoException(TABLE_ALREADY_EXISTS, "Cannot rename table %s: table %s already exists".formatted(source, target));
    }

    /**
     * @param place such as "on an object store"
     */
    public static TrinoException cannotReplace(TableName name, String place)
    {
        return TableErrors.unsupported(name, "replace", "%s, a table can be replaced only if its partitioning stays and its metadata is readable. Keep the partitioning, or drop the table first".formatted(place));
    }

    /**
     * Keeps a failing clean-up from hiding the failure that called for it.
     */
    public static void cleanUpAfter(RuntimeException failure, Runnable cleanUp)
    {
        try {
            cleanUp.run();
        }
        catch (RuntimeException e) {
            failure.addSuppressed(e);
        }
    }

    public static TrinoException holdsNoLocations(String action, TableName name)
    {
        return TableErrors.unsupported(name, action, "in this kind of catalog a table is the folder of its name in the warehouse. Move the folder, or use a Hive or REST catalog");
    }

    public static TrinoException noTableAt(TableName name, Location location)
    {
        return new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Cannot register table %s: %s holds no schema of a Paimon table".formatted(name, location));
    }
}
