package dev.trinopaimon.format.store;

import com.google.common.base.CharMatcher;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.PartitionNames;
import io.trino.filesystem.Location;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Where the data and index files of a bucket lie.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/datafile/">Paimon's specification</a>
 */
public final class DataPaths
{
    private final TablePaths paths;
    private final PartitionNames partitionNames;
    private final Location dataRoot;
    private final boolean indexBesideData;
    private final LongFunction<DataPaths> ofSchema;
    private final Map<Long, DataPaths> bySchema = new ConcurrentHashMap<>();

    /**
     * @param ofSchema the paths under the schema with an id, which decide where the files written with it lie
     */
    public DataPaths(TablePaths paths, PartitionNames partitionNames, TableOptions options, LongFunction<DataPaths> ofSchema)
    {
        this.ofSchema = ofSchema;
        this.paths = paths;
        this.partitionNames = partitionNames;
        this.dataRoot = options.find(CoreOptions.DATA_DIRECTORY, directory -> {
            checkArgument(!TablePaths.climbs(directory) && !directory.contains(":/"), "expected a folder within the table");
            return paths.root().appendPath(directory);
        }).orElse(paths.root());
        this.indexBesideData = options.get(CoreOptions.INDEX_IN_DATA_DIRECTORY);
    }

    public Location dataRoot()
    {
        return dataRoot;
    }

    public Location bucketDirectory(BucketId bucket)
    {
        String partition = partitionNames.path(bucket.partition());
        String name = "bucket-" + (bucket.isPostponed() ? "postpone" : String.valueOf(bucket.bucket()));
        return dataRoot.appendPath(partition.isEmpty() ? name : partition + "/" + name);
    }

    /**
     * The path of a bucket's folder below the table's, or below an external path.
     */
    String relativeBucketPath(BucketId bucket)
    {
        return CharMatcher.is('/').trimLeadingFrom(bucketDirectory(bucket).path().substring(paths.root().path().length()));
    }

    public Location dataFile(BucketId bucket, DataFileMeta file)
    {
        return file.externalPath().map(Location::of).orElseGet(() -> TablePaths.child(bySchema.computeIfAbsent(file.schemaId(), ofSchema::apply).bucketDirectory(bucket), file.fileName()));
    }

    public Location extraFile(BucketId bucket, DataFileMeta file, String extraFileName)
    {
        return TablePaths.child(dataFile(bucket, file).parentDirectory(), extraFileName);
    }

    public Location indexDirectory(BucketId bucket)
    {
        return indexBesideData ? bucketDirectory(bucket) : paths.indexDirectory();
    }

    public Location indexFile(BucketId bucket, IndexFileMeta file)
    {
        return file.externalPath().map(Location::of).orElseGet(() -> TablePaths.child(indexDirectory(bucket), file.fileName()));
    }
}
