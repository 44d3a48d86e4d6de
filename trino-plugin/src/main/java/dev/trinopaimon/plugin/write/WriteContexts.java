package dev.trinopaimon.plugin.write;

import com.google.common.collect.MapMaker;
import com.google.inject.Inject;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.table.TableReference;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.route.BaseFiles;
import io.trino.spi.connector.ConnectorSession;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * Gives a statement's exchanges and writers on this node one shared view of the table's files.
 */
public final class WriteContexts
{
    private final TableEnvironment environment;
    private final BucketCompactor compactor;
    private final Path spillDirectory;
    // An entry lives as long as an exchange or a writer holds it
    private final Map<Base, BaseFiles> bases = new MapMaker().weakValues().makeMap();

    private record Base(String queryId, TableReference table, Optional<Snapshot> snapshot) {}

    @Inject
    WriteContexts(TableEnvironment environment, BucketCompactor compactor, WriteConfig config)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.compactor = requireNonNull(compactor, "compactor is null");

        this.spillDirectory = Path.of(config.getSpillDirectory());
    }

    public WriteContext open(ConnectorSession session, WriteTarget target)
    {
        BaseFiles base = bases.computeIfAbsent(new Base(session.getQueryId(), target.table(), target.base()), _ -> new BaseFiles(target.table().open(environment), target.base()));
        return new WriteContext(base, target.mode(), target.lanes(), compactor, spillDirectory);
    }
}
