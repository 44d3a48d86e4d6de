package dev.trinopaimon.format.storage;

import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;

/**
 * A failure to publish after which it is certain that nothing was published.
 */
public final class PublishRefusedException
        extends TrinoException
{
    public PublishRefusedException(ErrorCodeSupplier code, String message)
    {
        super(code, message);
    }

    public PublishRefusedException(String action, TrinoException cause)
    {
        super(cause::getErrorCode, "Cannot %s: %s".formatted(action, cause.getRawMessage()), cause);
    }
}
