package dev.trinopaimon.plugin.history;

import com.google.inject.Binder;
import com.google.inject.Module;

import static com.google.inject.Scopes.SINGLETON;

public final class HistoryModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(BranchStatements.class).in(SINGLETON);
        binder.bind(TableViews.class).in(SINGLETON);
        binder.bind(TableChangesFunction.class).in(SINGLETON);
    }
}
