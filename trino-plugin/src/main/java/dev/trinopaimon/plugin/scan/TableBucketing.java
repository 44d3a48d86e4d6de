package dev.trinopaimon.plugin.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.options.BucketFunctionType;
import dev.trinopaimon.format.row.BucketHasher;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import io.trino.spi.Page;
import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorBucketNodeMap;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSplit;

import java.util.List;

/**
 * The buckets of a table as a partitioning of the plan. Tables with equal handles keep equal keys in the same bucket.
 */
public record TableBucketing(BucketFunctionType function, List<DataType> keyTypes, int bucketCount)
        implements ConnectorPartitioningHandle
{
    public TableBucketing
    {
        keyTypes = ImmutableList.copyOf(keyTypes);
    }

    public ConnectorBucketNodeMap nodeMap()
    {
        return ConnectorBucketNodeMap.createBucketNodeMap(bucketCount);
    }

    public static int bucketOf(ConnectorSplit split)
    {
        return ((PaimonSplit) split).task().bucket().bucket();
    }

    /**
     * Sends the rows of another source to the nodes that read their buckets.
     */
    public BucketFunction bucketFunction()
    {
        BucketHasher hasher = BucketHasher.create(function, Lists.transform(keyTypes, type -> DataField.of(0, "key", type)));
        return new BucketFunction()
        {
            // The engine may share one function between threads
            @Override
            public synchronized int getBucket(Page page, int position)
            {
                return hasher.bucket(page, position, bucketCount);
            }

            @Override
            public synchronized void getBuckets(Page page, int positionOffset, int length, int[] buckets)
            {
                for (int index = 0; index < length; index++) {
                    buckets[index] = hasher.bucket(page, positionOffset + index, bucketCount);
                }
            }
        };
    }
}
