package dev.trinopaimon.format;

import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorCodeSupplier;

import static io.trino.spi.ErrorType.EXTERNAL;

public enum PaimonErrorCode
        implements ErrorCodeSupplier
{
    PAIMON_BAD_METADATA(0),
    PAIMON_BAD_DATA(1),
    PAIMON_MISSING_FILE(2),
    PAIMON_FILESYSTEM_ERROR(3),
    PAIMON_WRITE_ERROR(4),
    PAIMON_COMMIT_ERROR(5),
    PAIMON_COMMIT_UNKNOWN(6),
    PAIMON_MERGE_ERROR(7),
    PAIMON_CATALOG_ERROR(8);

    private static final int FIRST_CODE = 0x0550_0000;

    private final int offset;

    PaimonErrorCode(int offset)
    {
        this.offset = offset;
    }

    @Override
    public ErrorCode toErrorCode()
    {
        return new ErrorCode(FIRST_CODE + offset, name(), EXTERNAL);
    }
}
