package dev.trinopaimon.format;

import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

import static com.google.common.base.Throwables.getCausalChain;
import static com.google.common.base.Throwables.getRootCause;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_MISSING_FILE;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_WRITE_ERROR;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNullElse;

/**
 * The one place that turns failures into errors naming the table, the file and the cause.
 */
public final class TableErrors
{
    private TableErrors() {}

    /**
     * @param action what cannot be done, such as "read" or "compact"
     */
    public static TrinoException unsupported(TableName table, String action, String reason)
    {
        return new TrinoException(NOT_SUPPORTED, "Cannot %s table %s: %s".formatted(action, table, reason));
    }

    /**
     * @param role what the file is to the table, such as "manifest"
     */
    public static TrinoException metadataFailure(TableName table, String role, Location file, Exception cause)
    {
        return readFailure(PAIMON_BAD_METADATA, table, role, file, cause);
    }

    public static TrinoException dataFailure(TableName table, String role, Location file, Exception cause)
    {
        return readFailure(PAIMON_BAD_DATA, table, role, file, cause);
    }

    public static TrinoException writeFailure(TableName table, Location file, Exception cause)
    {
        if (cause instanceof TrinoException trinoException) {
            return trinoException;
        }
        return new TrinoException(PAIMON_WRITE_ERROR, "Cannot write table %s: failed to write %s: %s".formatted(table, file, describeWithRoot(cause)), cause);
    }

    public static TrinoException fileSystemFailure(TableName table, String action, Location location, IOException cause)
    {
        return storeFailure("%s %s of table %s".formatted(action, location, table), cause);
    }

    /**
     * @param action what could not be done, with its object
     */
    public static TrinoException storeFailure(String action, Exception cause)
    {
        return new TrinoException(PAIMON_FILESYSTEM_ERROR, "Cannot %s: %s. The storage failed; check that it is reachable and allows this, then try again".formatted(action, describeWithRoot(cause)), cause);
    }

    /**
     * Goes by the outermost report. Deeper in the failure of a store, the file that was not found may be its keytab or its token.
     */
    public static boolean isMissingFile(Throwable failure)
    {
        return getCausalChain(failure).stream()
                .filter(cause -> cause instanceof IOException || isStoreFailure(cause))
                .findFirst()
                .filter(cause -> cause instanceof FileNotFoundException || cause instanceof NoSuchFileException)
                .isPresent();
    }

    private static boolean isStoreFailure(Throwable failure)
    {
        return failure instanceof TrinoException known && known.getErrorCode().equals(PAIMON_FILESYSTEM_ERROR.toErrorCode());
    }

    private static TrinoException readFailure(PaimonErrorCode code, TableName table, String role, Location file, Exception cause)
    {
        if (cause instanceof TrinoException known) {
            return known;
        }
        // A parser may have wrapped what the StoredFile threw
        Optional<Throwable> storeFailure = getCausalChain(cause).stream().filter(TableErrors::isStoreFailure).findFirst();
        if (storeFailure.isPresent()) {
            return (TrinoException) storeFailure.orElseThrow();
        }
        if (isMissingFile(cause)) {
            String wayOut = code == PAIMON_BAD_DATA ? ". If a data file is lost, restore it, or give it up with remove_unexisting_files" : "";
            return new TrinoException(PAIMON_MISSING_FILE, "Cannot read table %s: %s %s does not exist; the snapshot may have expired%s".formatted(table, role, file, wayOut), cause);
        }
        return new TrinoException(code, "Cannot read table %s: %s %s is unreadable: %s. If the file is damaged, restore it from a copy".formatted(table, role, file, describe(cause)), cause);
    }

    /**
     * The clients of object stores say only what they tried, and leave the reason to the cause.
     */
    private static String describeWithRoot(Exception failure)
    {
        String root = describe(getRootCause(failure));
        return describe(failure).contains(root) ? describe(failure) : describe(failure) + ": " + root;
    }

    private static String describe(Throwable cause)
    {
        return requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }
}
