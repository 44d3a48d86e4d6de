package dev.trinopaimon.plugin.retention;

import com.google.inject.Binder;
import com.google.inject.Module;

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
        bindProcedure(binder, CompactManifestsProcedure.class);
        bindProcedure(binder, CreateTagProcedure.class);
        bindProcedure(binder, DropTagProcedure.class);
        bindProcedure(binder, RollbackToSnapshotProcedure.class);
        bindProcedure(binder, RollbackToTagProcedure.class);
    }
}
