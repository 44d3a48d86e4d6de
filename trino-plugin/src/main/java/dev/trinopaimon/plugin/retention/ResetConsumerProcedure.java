package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.store.ConsumerStore;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static io.trino.spi.session.PropertyMetadata.longProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;

public final class ResetConsumerProcedure
        implements CoordinatorProcedure
{
    private static final String ID = "consumer_id";
    private static final String NEXT = "next_snapshot_id";

    @Override
    public String name()
    {
        return "reset_consumer";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(
                stringProperty(ID, "The consumer-id of a streaming reader", null, false),
                longProperty(NEXT, "The snapshot that it reads next; without one the consumer is removed", null, false));
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        table.semantics().checkAllows(Operation.DELETE_FILES);
        ConsumerStore consumers = new ConsumerStore(table.location());
        String id = arguments.require(ID, Function.identity());
        Optional<Long> next = arguments.find(NEXT, OptionValues::parseLong);
        boolean exists = consumers.ids().contains(id);
        if (next.isEmpty()) {
            if (!exists) {
                throw new TrinoException(NOT_FOUND, "Table %s has no consumer '%s'".formatted(table.name(), id));
            }
            consumers.delete(id);
            return ImmutableMap.of("removed_consumers_count", 1L);
        }
        if (!exists && !TagStore.isValidName(id)) {
            throw arguments.invalid(ID, "it must not be blank or very long, nor hold slashes or control characters");
        }
        // A consumer that has read everything waits for the snapshot to come
        if (next.orElseThrow() != table.snapshots().latest().map(Snapshot::id).orElse(0L) + 1) {
            new SnapshotHistory(table).byId(next.orElseThrow());
        }
        consumers.reset(id, next.orElseThrow());
        return ImmutableMap.of(NEXT, next.orElseThrow());
    }
}
