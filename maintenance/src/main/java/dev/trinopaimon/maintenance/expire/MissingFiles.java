package dev.trinopaimon.maintenance.expire;

import dev.trinopaimon.format.TableErrors;
import io.trino.spi.TrinoException;

final class MissingFiles
{
    private MissingFiles() {}

    /**
     * Runs an action up to the first file that does not exist, and returns whether it finished.
     */
    static boolean ignore(Runnable action)
    {
        try {
            action.run();
            return true;
        }
        catch (TrinoException e) {
            if (TableErrors.isMissingFile(e)) {
                return false;
            }
            throw e;
        }
    }
}
