package dev.trinopaimon.writer;

import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.route.BaseFiles;

import java.nio.file.Path;

/**
 * What the writers of one statement have in common.
 *
 * @param lanes see {@code RowRouter}
 */
public record WriteContext(BaseFiles base, WriteMode mode, int lanes, BucketCompactor compactor, Path spillDirectory)
{
    public Table table()
    {
        return base.table();
    }
}
