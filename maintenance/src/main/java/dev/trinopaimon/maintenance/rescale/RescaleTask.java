package dev.trinopaimon.maintenance.rescale;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.sort.InputPages;
import dev.trinopaimon.maintenance.sort.Placement;
import dev.trinopaimon.maintenance.sort.RowSorter;
import dev.trinopaimon.maintenance.sort.Share;
import dev.trinopaimon.maintenance.sort.SortJob;
import dev.trinopaimon.maintenance.sort.SortSettings;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Merger;
import io.airlift.json.JsonCodec;

import java.util.List;
import java.util.function.Function;

/**
 * One job's part in moving the rows of some buckets of a partition.
 *
 * @param stride the distance between the new buckets that these rows go to
 */
public record RescaleTask(List<BucketFiles> sources, int bucketCount, int stride, Share share)
{
    private static final JsonCodec<RescaleTask> CODEC = JsonCodec.jsonCodec(RescaleTask.class);

    public RescaleTask
    {
        sources = ImmutableList.copyOf(sources);
    }

    public static RescaleTask fromJson(String json)
    {
        return CODEC.fromJson(json);
    }

    String toJson()
    {
        return CODEC.toJson(this);
    }

    /**
     * Records keep their sequence numbers, and the rows of an append table their order within a bucket key.
     */
    public Job start(TableFiles table, SortSettings settings, ReadContext context)
    {
        List<DataField> fields = table.schema().fields();
        Placement placement = new NewBuckets(table, this);
        if (!table.semantics().isKeyed()) {
            PageReader rows = read(source -> InputPages.ofAppendFiles(table, source.bucket(), source.files(), fields, context));
            return new SortJob(table.semantics(), rows, placement, new RowSorter(table, fields, new int[0], RowSorter.Ties.KEEP_ARRIVAL_ORDER, settings), context);
        }
        Merger merger = new Merger(table, fields);
        PageReader records = read(source -> merger.sortedRecords(source.bucket(), source.files(), KeyRange.ALL, true, context));
        RowSorter sorter = new RowSorter(table, merger.layout().channels(), Pages.channels(fields, table.schema().keyFields()), RowSorter.Ties.KEEP_LAST, settings);
        return new SortJob(table.semantics(), records, placement, sorter, context);
    }

    private PageReader read(Function<BucketFiles, PageReader> opener)
    {
        return new InputPages(Lists.transform(sources, source -> () -> opener.apply(source)));
    }
}
