package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.ProjectedPage;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.LiveFile;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Merger;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TinyintType;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.Iterables.getOnlyElement;

/**
 * Work for one thread that gives records with their row kinds.
 *
 * @param before the files that {@code after} is compared with; only for {@link Method#DIFF}
 */
public record ChangeTask(Method method, BucketId bucket, List<LiveFile> before, List<LiveFile> after, long snapshotId)
{
    public enum Method
    {
        /**
         * The records of one file as they are.
         */
        STORED,
        /**
         * One record per key, deletes too.
         */
        MERGED,
        DIFF,
    }

    public ChangeTask
    {
        before = withoutStats(before);
        after = withoutStats(after);
    }

    /**
     * Pages have the fields, then the row kind.
     */
    public PageReader open(Table table, List<DataField> fields, ReadContext context)
    {
        return switch (method) {
            case STORED -> stored(table, fields, context);
            case MERGED -> new Merger(table, fields).sortedRecords(bucket, after, KeyRange.ALL, false, context)
                    .map(page -> new ProjectedPage(page, fields.size() + 1, channel -> page.getBlock(channel < fields.size() ? channel : page.getChannelCount() - 1)));
            case DIFF -> new DiffReader(table, this, fields, context);
        };
    }

    private PageReader stored(Table table, List<DataField> fields, ReadContext context)
    {
        LiveFile file = getOnlyElement(after);
        if (table.schema().hasPrimaryKey()) {
            List<DataField> withKind = ImmutableList.<DataField>builder().addAll(fields).add(SystemFields.VALUE_KIND).build();
            return DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), withKind, TupleDomain.all()), context);
        }
        return DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), fields, TupleDomain.all()), context)
                .map(page -> new ProjectedPage(page, fields.size() + 1, channel -> channel < fields.size()
                        ? page.getBlock(channel)
                        : RunLengthEncodedBlock.create(TinyintType.TINYINT, (long) RowKind.INSERT, page.getPositionCount())));
    }

    private static List<LiveFile> withoutStats(List<LiveFile> files)
    {
        return files.stream().map(file -> new LiveFile(file.meta().withoutStats(), file.deletions())).collect(toImmutableList());
    }
}
