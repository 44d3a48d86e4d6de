package dev.trinopaimon.plugin.system;

import com.google.common.collect.Iterables;
import com.google.inject.Binder;
import com.google.inject.Module;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;

public final class SystemModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(SystemTables.class).in(SINGLETON);
        bindReport(binder, HealthReport.class);
        for (TableReport report : Iterables.concat(HistoryReports.all(), FileReports.all())) {
            newSetBinder(binder, TableReport.class).addBinding().toInstance(report);
        }
    }

    public static void bindReport(Binder binder, Class<? extends TableReport> report)
    {
        newSetBinder(binder, TableReport.class).addBinding().to(report).in(SINGLETON);
    }
}
