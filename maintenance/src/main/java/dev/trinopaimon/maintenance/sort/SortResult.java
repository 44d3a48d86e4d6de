package dev.trinopaimon.maintenance.sort;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.semantics.TableSemantics;
import io.airlift.json.JsonCodec;

import java.util.List;
import java.util.Map;

import static com.google.common.base.Verify.verify;

/**
 * @param rowsRead also those that were left to other jobs
 * @param files by bucket, in the order of their rows
 */
public record SortResult(long rowsRead, Map<Integer, List<DataFileMeta>> files)
{
    private static final JsonCodec<SortResult> CODEC = JsonCodec.jsonCodec(SortResult.class);

    public SortResult
    {
        files = ImmutableMap.copyOf(files);
    }

    public static SortResult fromJson(String json)
    {
        return CODEC.fromJson(json);
    }

    /**
     * Joins the results of jobs that shared the same input, and makes sure that together they wrote each row once.
     */
    public static ListMultimap<Integer, DataFileMeta> combine(TableSemantics table, List<SortResult> slices)
    {
        ListMultimap<Integer, DataFileMeta> files = LinkedListMultimap.create();
        slices.forEach(slice -> slice.files().forEach(files::putAll));
        long written = files.values().stream().mapToLong(DataFileMeta::rowCount).sum();
        verify(slices.stream().allMatch(slice -> slice.rowsRead() == written), "jobs on table %s wrote %s rows but read %s", table.name(), written, Lists.transform(slices, SortResult::rowsRead));
        return files;
    }

    public String toJson()
    {
        return CODEC.toJson(this);
    }
}
