package dev.trinopaimon.catalogs.rest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.CatalogErrors;
import dev.trinopaimon.format.view.View;
import dev.trinopaimon.format.view.ViewJson;
import dev.trinopaimon.format.view.ViewStore;
import io.trino.spi.ErrorCode;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

record RestViews(RestClient client)
        implements ViewStore
{
    private static final String VIEWS = "views";

    @Override
    public List<String> list(String database)
    {
        return listUnless(database, ImmutableSet.of(NOT_SUPPORTED.toErrorCode()));
    }

    /**
     * A user who may not list views can still read tables.
     */
    @Override
    public List<String> listCandidates(String database, String name)
    {
        return listUnless(database, ImmutableSet.of(NOT_SUPPORTED.toErrorCode(), PERMISSION_DENIED.toErrorCode()));
    }

    @Override
    public Optional<View> load(TableName name)
    {
        String action = "read view " + name;
        RestClient.Reply reply = client.get(action, RestNames.path(VIEWS, name));
        return reply.isMissing() ? Optional.empty() : Optional.of(MetastoreValues.view(name, () -> Json.required(client.check(action, reply), "schema")));
    }

    @Override
    public boolean create(TableName name, View view)
    {
        return client.postUnlessTaken("create view " + name, ImmutableList.of("databases", name.database(), VIEWS), RestNames.creation(name, ViewJson.write(view)));
    }

    /**
     * The protocol cannot change the columns of a view, so this drops it, and puts it back if the new one is refused.
     */
    @Override
    public void replace(TableName name, View view)
    {
        Optional<View> old = load(name);
        drop(name);
        try {
            if (!create(name, view)) {
                throw new TrinoException(TRANSACTION_CONFLICT, "Cannot replace view %s: another statement has just replaced it".formatted(name));
            }
        }
        catch (TrinoException e) {
            CatalogErrors.cleanUpAfter(e, () -> old.ifPresent(definition -> create(name, definition)));
            throw e;
        }
    }

    @Override
    public boolean rename(TableName source, TableName target)
    {
        return client.postUnlessTaken("rename view " + source, ImmutableList.of(VIEWS, "rename"), RestNames.renaming(source, target));
    }

    @Override
    public void drop(TableName name)
    {
        String action = "drop view " + name;
        client.check(action, client.delete(action, RestNames.path(VIEWS, name)));
    }

    private List<String> listUnless(String database, Set<ErrorCode> refusals)
    {
        try {
            return client.list("list the views of " + database, ImmutableList.of("databases", database, VIEWS), VIEWS);
        }
        catch (TrinoException e) {
            if (refusals.contains(e.getErrorCode())) {
                return ImmutableList.of();
            }
            throw e;
        }
    }
}
