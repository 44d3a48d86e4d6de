package dev.trinopaimon.plugin.write;

import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.model.SnapshotProperties;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.writer.NestedDefaults;
import dev.trinopaimon.writer.TableWriter;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.change.ChangeRequest;
import dev.trinopaimon.writer.change.RowChangeWriter;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.type.TinyintType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Trino never aborts a merge sink, so this one aborts itself: when it fails, and when its driver ends before it has
 * finished. Where the end of a driver cannot be seen, it does so when it is collected.
 */
public final class PaimonMergeSink
        implements ConnectorMergeSink
{
    private static final Cleaner CLEANER = Cleaner.create();

    private final AtomicBoolean finished = new AtomicBoolean();
    private final Cleaner.Cleanable cleanable;
    private final TableSemantics table;
    private final UpdatedKeys updatedKeys;
    private final boolean updatesKeepKey;
    private final NestedDefaults defaults;
    private final RowChangeWriter changes;
    private final MergeEffects effects = new MergeEffects();
    private Optional<Refusal> refusal = Optional.empty();
    private boolean started;

    public PaimonMergeSink(WriteContext context, List<Set<Integer>> assignedFields, boolean mayBypassChangelog)
    {
        this.table = context.table().semantics();
        this.updatedKeys = new UpdatedKeys(table, assignedFields);
        this.updatesKeepKey = updatedKeys.staySame() || table.structure() == Structure.COLUMN_FILES;
        this.defaults = new NestedDefaults(table);
        this.changes = RowChangeWriter.create(context, new ChangeRequest(PaimonMergeHandle.union(assignedFields), mayBypassChangelog));
        this.cleanable = CLEANER.register(this, abortUnless(finished, changes.writer()));
    }

    private static Runnable abortUnless(AtomicBoolean finished, TableWriter<?> writer)
    {
        return () -> {
            if (!finished.get()) {
                writer.abort();
            }
        };
    }

    @Override
    public void storeMergedRows(Page page)
    {
        if (!started && DriverWatch.driverKeepsThread()) {
            DriverWatch.afterDriver(cleanable::clean);
        }
        started = true;
        attempt(() -> store(page));
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish()
    {
        List<Slice> fragments = new ArrayList<>(effects.toFragments());
        attempt(() -> changes.writer().finish().forEach(change -> fragments.add(change.toFragment())));
        finished.set(true);
        cleanable.clean();
        refusal.map(Refusal::toFragment).ifPresent(fragments::add);
        return CompletableFuture.completedFuture(fragments);
    }

    @Override
    public void abort()
    {
        changes.writer().abort();
    }

    @Override
    public long getCompletedBytes()
    {
        return changes.writer().writtenBytes();
    }

    private void attempt(Runnable step)
    {
        if (refusal.isPresent()) {
            return;
        }
        try {
            step.run();
        }
        catch (RuntimeException | Error e) {
            abort();
            refusal = Refusal.of(e);
            if (refusal.isEmpty()) {
                throw e;
            }
        }
        finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * @param page the table's columns, the operation, the case number and the row id
     */
    private void store(Page page)
    {
        List<DataField> fields = table.schema().fields();
        Block operations = page.getBlock(fields.size());
        IntArrayList deleted = new IntArrayList();
        IntArrayList inserted = new IntArrayList();
        IntArrayList updated = new IntArrayList();
        IntArrayList replaced = new IntArrayList();
        for (int position = 0; position < page.getPositionCount(); position++) {
            int operation = TinyintType.TINYINT.getByte(operations, position);
            switch (operation) {
                case INSERT_OPERATION_NUMBER -> inserted.add(position);
                case DELETE_OPERATION_NUMBER -> {
                    deleted.add(position);
                    effects.note(SnapshotProperties.RowOperation.DELETE);
                }
                case UPDATE_OPERATION_NUMBER, UPDATE_INSERT_OPERATION_NUMBER -> updated.add(position);
                case UPDATE_DELETE_OPERATION_NUMBER -> {
                    replaced.add(position);
                    if (!updatesKeepKey) {
                        deleted.add(position);
                    }
                }
                default -> throw new IllegalArgumentException("Unexpected merge operation: " + operation);
            }
        }
        Block rowIds = page.getBlock(page.getChannelCount() - 1);
        updatedKeys.checkKept(rowIds, replaced);
        if (!deleted.isEmpty()) {
            changes.delete(RoutingColumns.fieldsOf(rowIds.copyPositions(deleted.elements(), 0, deleted.size())));
        }
        Page columns = Pages.firstChannels(page, fields.size());
        if (!inserted.isEmpty()) {
            effects.note(SnapshotProperties.RowOperation.MERGE);
            changes.insert(defaults.apply(RoutingColumns.toStorage(table, fields, Pages.select(columns, inserted))));
        }
        if (!updated.isEmpty()) {
            effects.note(SnapshotProperties.RowOperation.UPDATE);
            Page rows = RoutingColumns.toStorage(table, fields, Pages.select(columns, updated));
            Page oldRowIds = RoutingColumns.fieldsOf(rowIds.copyPositions(updated.elements(), 0, updated.size()));
            if (updatesKeepKey) {
                changes.replace(rows, oldRowIds);
            }
            else {
                changes.insertUpdated(rows, oldRowIds);
            }
        }
    }
}
