package dev.trinopaimon.plugin.procedure;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import com.google.inject.multibindings.ProvidesIntoSet;
import dev.trinopaimon.maintenance.compaction.CompactionOnWrite;
import dev.trinopaimon.maintenance.upkeep.Upkeep;
import dev.trinopaimon.plugin.metrics.CommitStats;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.SnapshotStamp;

import java.util.Set;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;

public final class ProcedureModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(Procedures.class).in(SINGLETON);
        binder.bind(ProcedureMetadata.class).in(SINGLETON);
        binder.bind(JobRouter.class).in(SINGLETON);
        binder.bind(CompactionOnWrite.class).in(SINGLETON);
        newOptionalBinder(binder, BucketCompactor.class).setBinding().to(CompactionOnWrite.class);
        bindCompactAlternative(binder, Clustering.class);
        bindCompactAlternative(binder, PostponedCompaction.class);
        bindProcedure(binder, RescaleProcedure.class);
        bindProcedure(binder, MaintainProcedure.class);
        bindProcedure(binder, RewriteFileIndexProcedure.class);
        bindProcedure(binder, MarkPartitionDoneProcedure.class);
        binder.bind(RegistrationProcedures.class).in(SINGLETON);
    }

    public static void bindProcedure(Binder binder, Class<? extends TableProcedure> procedure)
    {
        newSetBinder(binder, TableProcedure.class).addBinding().to(procedure).in(SINGLETON);
    }

    public static void bindCompactAlternative(Binder binder, Class<? extends CompactAlternative> alternative)
    {
        newSetBinder(binder, CompactAlternative.class).addBinding().to(alternative).in(SINGLETON);
    }

    @Provides
    @Singleton
    static CommitHooks createCommitHooks(CompactionOnWrite compaction, CommitStats stats)
    {
        return new CommitHooks(compaction, Upkeep::afterCommit, stats, SnapshotStamp.NONE);
    }

    @Provides
    @Singleton
    static CompactProcedure createCompactProcedure(Set<CompactAlternative> alternatives)
    {
        return new CompactProcedure(alternatives);
    }

    @ProvidesIntoSet
    static TableProcedure createCompact(CompactProcedure compact)
    {
        return compact;
    }

    @ProvidesIntoSet
    static TableProcedure createOptimize(CompactProcedure compact)
    {
        return new OptimizeProcedure(compact);
    }
}
