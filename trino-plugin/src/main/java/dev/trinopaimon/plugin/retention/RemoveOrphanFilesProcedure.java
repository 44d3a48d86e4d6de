package dev.trinopaimon.plugin.retention;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.OrphanFiles;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.procedure.CoordinatorProcedure;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static java.util.Objects.requireNonNull;

public final class RemoveOrphanFilesProcedure
        implements CoordinatorProcedure
{
    private static final Duration DEFAULT_RETENTION = Duration.ofDays(1);

    private final Catalog catalog;
    private final RetentionConfig config;

    @Inject
    public RemoveOrphanFilesProcedure(Catalog catalog, RetentionConfig config)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.config = requireNonNull(config, "config is null");
    }

    @Override
    public String name()
    {
        return "remove_orphan_files";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(
                stringProperty("retention_threshold", "Age from which an unused file is deleted", null, false),
                booleanProperty("dry_run", "Only count what would be removed", null, false));
    }

    @Override
    public boolean actsOnBranch()
    {
        // Branches share their files
        return false;
    }

    @Override
    public Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks)
    {
        Duration minRetention = config.getOrphanMinRetention().toJavaTime();
        Duration retention = arguments.duration("retention_threshold").orElse(Comparators.max(DEFAULT_RETENTION, minRetention));
        if (retention.compareTo(minRetention) < 0) {
            throw arguments.invalid("retention_threshold", "it is shorter than the catalog's %s (%s), which protects the files of running writes"
                    .formatted(RetentionConfig.ORPHAN_MIN_RETENTION, config.getOrphanMinRetention().convertToMostSuccinctTimeUnit()));
        }
        Instant now = Instant.now();
        Instant olderThan = now.minus(Comparators.min(retention, Duration.between(Instant.EPOCH, now)));
        boolean dryRun = arguments.flag("dry_run");
        OrphanFiles.Result result = OrphanFiles.remove(table, olderThan, dryRun);
        // A short threshold vouches only for this table's writes, not for those that create others
        int abandoned = catalog.removeAbandonedTables(table.name().database(), Comparators.min(olderThan, now.minus(DEFAULT_RETENTION)), dryRun);
        return ImmutableMap.of(
                "scanned_files_count", result.listedFiles(),
                "orphan_files_count", result.orphanFiles(),
                "orphan_bytes", result.orphanBytes(),
                "deleted_files_count", dryRun ? 0 : result.orphanFiles(),
                "abandoned_tables_count", (long) abandoned);
    }
}
