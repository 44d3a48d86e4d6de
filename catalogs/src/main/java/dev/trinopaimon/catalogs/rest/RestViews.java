package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.ViewJson;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.store.ViewStore;
import io.airlift.log.Logger;
import io.trino.spi.ErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

/**
 * The views that a REST catalog keeps.
 */
record RestViews(RestClient client, Predicate<TableName> isTable)
        implements ViewStore
{
    private static final Logger log = Logger.get(RestViews.class);

    @Override
    public List<String> list(String database)
    {
        return emptyIfRefused(() -> client.list(listing(database)), ImmutableSet.of(NOT_SUPPORTED.toErrorCode()));
    }

    /**
     * Lists only if neither a view nor a table has exactly this name. A user who may not list views can still read tables.
     */
    @Override
    public List<String> listCandidates(String database, String name)
    {
        TableName exact = new TableName(database, name);
        if (CatalogNames.isPlain(name.replace("$", "")) && client.shows(reading(exact))) {
            return ImmutableList.of(name);
        }
        if (RestNames.isDerived(name) || isTable.test(exact)) {
            return ImmutableList.of();
        }
        return emptyIfRefused(() -> client.listCandidates(listing(database), "viewNamePattern", name), ImmutableSet.of(NOT_SUPPORTED.toErrorCode(), PERMISSION_DENIED.toErrorCode()));
    }

    @Override
    public Optional<View> load(TableName name)
    {
        RestReply reply = client.send(reading(name));
        if (reply.isMissing()) {
            return Optional.empty();
        }
        reply.check();
        return Optional.of(MetastoreValues.view(name, () -> Json.required(reply.body(), "schema")));
    }

    @Override
    public boolean create(TableName name, View view)
    {
        return client.sendUnlessTaken(RestRequest.of("create view " + name, RestOperation.CREATE_VIEW, name.database()).withBody(RestNames.creation(name, ViewJson.write(view))));
    }

    @Override
    public void replace(TableName name, View view)
    {
        View old = load(name).orElseThrow(() -> new ViewNotFoundException(new SchemaTableName(name.database(), name.table())));
        if (!old.fields().equals(view.fields()) || !old.query().equals(view.query())) {
            exchange(name, view);
            return;
        }
        ArrayNode changes = changesBetween(old, view);
        if (!changes.isEmpty()) {
            client.send(RestRequest.of("alter view " + name, RestOperation.ALTER_VIEW, name).withBody(Json.newObject().set("changes", changes))).check();
        }
    }

    @Override
    public boolean rename(TableName source, TableName target)
    {
        return client.sendUnlessTaken(RestRequest.of("rename view " + source, RestOperation.RENAME_VIEW).withBody(RestNames.renaming(source, target)));
    }

    @Override
    public void drop(TableName name)
    {
        client.drop(RestRequest.of("drop view " + name, RestOperation.DROP_VIEW, name));
    }

    /**
     * The protocol cannot alter the columns or the query of a view. The old view keeps a spare name until the new one exists, so no failure loses both.
     */
    private void exchange(TableName name, View view)
    {
        TableName spare = new TableName(name.database(), "%s_replaced_%08x".formatted(name.table(), ThreadLocalRandom.current().nextInt()));
        try {
            if (!rename(name, spare) || !create(name, view)) {
                throw new TrinoException(TRANSACTION_CONFLICT, "Cannot replace view %s: another statement has just replaced it".formatted(name));
            }
        }
        catch (TrinoException e) {
            if (restore(spare, name)) {
                throw e;
            }
            throw new TrinoException(e::getErrorCode, "%s. If view %s exists, it holds the former definition: rename it back or drop it".formatted(e.getRawMessage(), spare), e);
        }
        try {
            drop(spare);
        }
        catch (TrinoException e) {
            log.warn("View %s was replaced, but its former definition may remain as view %s: %s", name, spare, e.getMessage());
        }
    }

    /**
     * Returns whether it is certain that no view has the spare name now.
     */
    private boolean restore(TableName spare, TableName name)
    {
        try {
            return load(spare).isEmpty() || rename(spare, name);
        }
        catch (TrinoException _) {
            return false;
        }
    }

    private static ArrayNode changesBetween(View old, View next)
    {
        ArrayNode changes = Json.newObject().arrayNode();
        Function<String, ObjectNode> add = action -> changes.addObject().put("action", action);
        if (!old.comment().equals(next.comment())) {
            add.apply("updateComment").put("comment", next.comment().orElse(null));
        }
        Sets.difference(old.options().keySet(), next.options().keySet()).forEach(key -> add.apply("removeOption").put("key", key));
        Sets.difference(next.options().entrySet(), old.options().entrySet()).forEach(option -> add.apply("setOption").put("key", option.getKey()).put("value", option.getValue()));
        Sets.difference(old.dialects().keySet(), next.dialects().keySet()).forEach(dialect -> add.apply("dropDialect").put("dialect", dialect));
        for (Map.Entry<String, String> dialect : Sets.difference(next.dialects().entrySet(), old.dialects().entrySet())) {
            add.apply(old.dialects().containsKey(dialect.getKey()) ? "updateDialect" : "addDialect").put("dialect", dialect.getKey()).put("query", dialect.getValue());
        }
        return changes;
    }

    private static RestRequest reading(TableName name)
    {
        return RestRequest.of("read view " + name, RestOperation.GET_VIEW, name);
    }

    private static RestRequest listing(String database)
    {
        return RestRequest.of("list the views of " + database, RestOperation.LIST_VIEWS, database);
    }

    private static List<String> emptyIfRefused(Supplier<List<String>> listing, Set<ErrorCode> refusals)
    {
        try {
            return listing.get();
        }
        catch (TrinoException e) {
            if (refusals.contains(e.getErrorCode())) {
                return ImmutableList.of();
            }
            throw e;
        }
    }
}
