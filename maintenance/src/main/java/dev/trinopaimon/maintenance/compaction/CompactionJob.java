package dev.trinopaimon.maintenance.compaction;

import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.writer.commit.FileChanges;
import io.airlift.json.JsonCodec;
import io.trino.memory.context.LocalMemoryContext;

import java.util.Iterator;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * Runs a {@link CompactionTask}. Its result names the files that it wrote.
 */
public final class CompactionJob
        implements Job
{
    private static final JsonCodec<FileChanges> RESULT_CODEC = JsonCodec.jsonCodec(FileChanges.class);

    private final TableFiles table;
    private final CompactionTask task;
    private final ReadContext context;
    private final LocalMemoryContext memory;
    private final TaskOutput output;
    private final Iterator<Rewrite> rewrites;
    private Optional<Rewriter> current = Optional.empty();
    private boolean finished;

    CompactionJob(TableFiles table, CompactionTask task, ReadContext context)
    {
        this.table = requireNonNull(table, "table is null");
        this.task = requireNonNull(task, "task is null");
        this.context = requireNonNull(context, "context is null");
        this.output = new TaskOutput(table, task);
        this.memory = context.memory().newLocalMemoryContext(CompactionJob.class.getSimpleName());
        this.rewrites = task.rewrites().iterator();
    }

    /**
     * @param description one of the jobs of a {@link TableCompaction}
     */
    public static Job start(TableFiles table, String description, ReadContext context)
    {
        return new CompactionJob(table, CompactionTask.fromJson(description), context);
    }

    static FileChanges parseResult(String result)
    {
        return RESULT_CODEC.fromJson(result);
    }

    @Override
    public Optional<String> step()
    {
        return advance().map(RESULT_CODEC::toJson);
    }

    /**
     * Deletes the files of a job whose result will not be committed.
     */
    void discard()
    {
        output.abort();
    }

    @Override
    public void close()
    {
        try {
            closeRewriter();
        }
        finally {
            memory.close();
            if (!finished) {
                discard();
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // whoever runs the job polls the total
    private Optional<FileChanges> advance()
    {
        if (current.isEmpty()) {
            if (!rewrites.hasNext()) {
                FileChanges files = output.finish();
                finished = true;
                return Optional.of(files);
            }
            current = Optional.of(open(rewrites.next()));
        }
        if (!current.orElseThrow().advance()) {
            closeRewriter();
            output.endRewrite();
        }
        memory.setBytes(output.retainedBytes());
        return Optional.empty();
    }

    private Rewriter open(Rewrite rewrite)
    {
        return switch (table.semantics().structure()) {
            case LSM_TREE -> new KeyRewriter(table, task, rewrite, output, context);
            case APPENDED_FILES -> new AppendRewriter(AppendRewriter.readers(table, task.bucket(), rewrite.inputs(), context), output);
            case COLUMN_FILES -> new AppendRewriter(MergedRange.of(table, rewrite).readers(task.bucket(), context), output);
        };
    }

    private void closeRewriter()
    {
        Optional<Rewriter> rewriter = current;
        current = Optional.empty();
        rewriter.ifPresent(Rewriter::close);
    }
}
