package dev.trinopaimon.maintenance.compaction;

import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.sort.Share;
import dev.trinopaimon.reader.merge.WaitingRecords;
import dev.trinopaimon.writer.InsertWriter;
import dev.trinopaimon.writer.TableWriter;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.route.BaseFiles;
import io.airlift.json.JsonCodec;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Puts the waiting rows of a partition into some of its buckets, as an INSERT would, and compacts those buckets. Its result lists
 * their changes.
 */
final class AssignmentJob
        implements Job
{
    static final JsonCodec<List<BucketChange>> RESULT_CODEC = JsonCodec.listJsonCodec(BucketChange.class);

    private final Table table;
    private final Task task;
    private final BaseFiles base;
    private final ReadContext context;
    private final TableWriter<?> writer;
    private final PageReader records;
    private boolean finished;

    /**
     * @param share the buckets that the job fills, by their number modulo the count of shares
     */
    public record Task(Snapshot base, BinaryRow partition, List<LiveFile> waiting, Share share, Strategy strategy)
    {
        static final JsonCodec<Task> CODEC = JsonCodec.jsonCodec(Task.class);
    }

    AssignmentJob(Table table, Task task, Path spillDirectory, ReadContext context)
    {
        this.table = table;
        this.task = task;
        this.base = new BaseFiles(table, Optional.of(task.base()));
        this.context = context;
        BucketCompactor compactor = (written, _) -> compact(written.files()).stream().map(BucketChange::compaction).reduce(FileChanges.NONE, FileChanges::plus);
        this.writer = new InsertWriter(new WriteContext(base, WriteMode.APPEND, 1, compactor, spillDirectory)).writer();
        this.records = WaitingRecords.open(table.files(), task.partition(), task.waiting(), table.schema().fields(), base.totalBuckets(task.partition()), this::owns, context);
    }

    @Override
    public Optional<String> step()
    {
        if (Rewriter.copyPage(records, writer::write)) {
            return Optional.empty();
        }
        List<BucketChange> changes = new ArrayList<>(writer.finish());
        Set<BucketId> written = changes.stream().map(BucketChange::bucket).collect(toImmutableSet());
        changes.addAll(compact(IntStream.range(0, base.totalBuckets(task.partition()))
                .filter(this::owns)
                .mapToObj(number -> base.bucket(new BucketId(task.partition(), number)))
                .filter(bucket -> !bucket.files().isEmpty() && !written.contains(bucket.bucket()))
                .toArray(BucketFiles[]::new)));
        finished = true;
        return Optional.of(RESULT_CODEC.toJson(changes));
    }

    @Override
    public void close()
    {
        try (records) {
            if (!finished) {
                writer.abort();
            }
        }
    }

    private boolean owns(int bucket)
    {
        return bucket % task.share().count() == task.share().index();
    }

    private List<BucketChange> compact(BucketFiles... buckets)
    {
        CompactionPlanner planner = CompactionPlanner.forOneThread(table.files(), true);
        return BucketCompaction.runAll(table.files(), Stream.of(buckets).flatMap(bucket -> planner.plan(bucket, task.strategy()).stream()).toList(), context);
    }
}
