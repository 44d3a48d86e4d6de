package dev.trinopaimon.format;

import java.io.IOException;

/**
 * Bounds far above real use, which keep a damaged or absurd table from exhausting a server.
 */
public final class Limits
{
    /**
     * Schemas, snapshots, tags, consumers and statistics.
     */
    public static final int MAX_JSON_BYTES = 16 << 20;
    /**
     * Manifests, manifest lists and index manifests, as stored.
     */
    public static final int MAX_MANIFEST_BYTES = 256 << 20;
    public static final int MAX_COLUMNS = 10_000;
    public static final int MAX_TYPE_NESTING = 64;

    /**
     * Objects and arrays within one variant value.
     */
    public static final int MAX_VARIANT_NESTING = 500;

    /**
     * One value of a BLOB column.
     */
    public static final int MAX_BLOB_BYTES = 1 << 30;
    /**
     * Sorted runs that one split of a query holds open.
     */
    public static final int MAX_OPEN_RUNS = 5_000;

    private Limits() {}

    public static void checkFileSize(long size, long limit)
            throws FileTooLargeException
    {
        if (size > limit) {
            throw new FileTooLargeException(size, limit);
        }
    }

    public static final class FileTooLargeException
            extends IOException
    {
        private static final long serialVersionUID = 1;

        private FileTooLargeException(long size, long limit)
        {
            super("it has %s bytes, and the limit is %s".formatted(size, limit));
        }
    }
}
