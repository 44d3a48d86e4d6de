package dev.trinopaimon.plugin.retention;

import com.google.common.collect.ImmutableList;
import com.google.inject.Binder;
import com.google.inject.Module;
import dev.trinopaimon.plugin.procedure.TableProcedure;

import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static dev.trinopaimon.plugin.procedure.ProcedureModule.bindProcedure;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class RetentionModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(RetentionConfig.class);
        bindProcedure(binder, ExpireSnapshotsProcedure.class);
        bindProcedure(binder, ExpirePartitionsProcedure.class);
        bindProcedure(binder, RemoveOrphanFilesProcedure.class);
        for (String name : ImmutableList.of("compact_manifests", "optimize_manifests")) {
            newSetBinder(binder, TableProcedure.class).addBinding().toInstance(new CompactManifestsProcedure(name));
        }
        bindProcedure(binder, RemoveUnexistingFilesProcedure.class);
        bindProcedure(binder, ResetConsumerProcedure.class);
        bindProcedure(binder, ExpireTagsProcedure.class);
        bindProcedure(binder, RollbackToTimestampProcedure.class);
        bindProcedure(binder, CreateTagProcedure.class);
        bindProcedure(binder, DropTagProcedure.class);
        bindProcedure(binder, RollbackToSnapshotProcedure.class);
        bindProcedure(binder, RollbackToTagProcedure.class);
    }
}
