package dev.trinopaimon.maintenance.sort;

import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.connector.SourcePage;

/**
 * Where the rows that a {@link SortJob} reads belong. Jobs share work by reading the same rows and keeping different places.
 */
public interface Placement
{
    long ANOTHER_JOB = -1;

    /**
     * Returns for each row a number by which it is sorted first, or {@link #ANOTHER_JOB}. It should load few columns.
     */
    long[] placesOf(SourcePage page);

    /**
     * The places of one bucket must be consecutive.
     */
    int bucketOf(long place);

    /**
     * Called after all rows have been placed.
     */
    RollingFileWriter newWriter(int bucket);
}
