package dev.trinopaimon.format;

import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

import static com.google.common.base.Throwables.getCausalChain;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_MISSING_FILE;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_WRITE_ERROR;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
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
        return new TrinoException(PAIMON_WRITE_ERROR, "Cannot write table %s: failed to write %s: %s".formatted(table, file, describe(cause)), cause);
    }

    public static TrinoException fileSystemFailure(TableName table, String action, Location location, IOException cause)
    {
        return new TrinoException(PAIMON_FILESYSTEM_ERROR, "Cannot %s %s of table %s: %s".formatted(action, location, table, describe(cause)), cause);
    }

    public static boolean isMissingFile(Throwable failure)
    {
        return getCausalChain(failure).stream().anyMatch(cause -> cause instanceof FileNotFoundException || cause instanceof NoSuchFileException);
    }

    private static TrinoException readFailure(PaimonErrorCode code, TableName table, String role, Location file, Exception cause)
    {
        if (cause instanceof TrinoException known) {
            // The storage refuses a location without knowing whose it is
            boolean refused = known.getErrorCode().equals(PERMISSION_DENIED.toErrorCode());
            return refused ? new TrinoException(PERMISSION_DENIED, "Cannot read table %s: %s".formatted(table, known.getRawMessage()), known) : known;
        }
        if (isMissingFile(cause)) {
            return new TrinoException(PAIMON_MISSING_FILE, "Cannot read table %s: %s %s does not exist; the snapshot may have expired".formatted(table, role, file), cause);
        }
        return new TrinoException(code, "Cannot read table %s: %s %s is unreadable: %s".formatted(table, role, file, describe(cause)), cause);
    }

    private static String describe(Exception cause)
    {
        return requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }
}
