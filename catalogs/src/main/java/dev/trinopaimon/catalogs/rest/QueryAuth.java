package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.CatalogRules;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Asks the server for the rules of the tables with {@code query-auth.enabled}.
 */
record QueryAuth(RestClient client)
{
    private static final String OPTION = RefusedOptions.QUERY_AUTHORIZATION.key();

    /**
     * The options to impose on a table. They cover all of its rows, also those of a branch or a schema that is older than the
     * rules.
     */
    Map<String, String> imposedOnTable(TableName name, Map<String, String> options)
    {
        return isEnabled(options) ? rulesOf(name).toOptions() : ImmutableMap.of();
    }

    /**
     * The engine asks for one set of rules for all branches, so a branch that has more than main is refused.
     */
    Map<String, String> imposedOnBranch(TableName name, String branch, Map<String, String> options, Map<String, String> imposedOnMain)
    {
        if (!isEnabled(options) || branch.equals(TableName.MAIN_BRANCH)) {
            return ImmutableMap.of();
        }
        boolean covered = CatalogRules.of(new TableOptions(name.toString(), imposedOnMain)).cover(rulesOf(name.ofBranch(branch)));
        return ImmutableMap.of(OPTION, String.valueOf(!covered));
    }

    CatalogRules authorize(TableName name, List<String> columns)
    {
        return parse(send(name, Optional.of(columns)), false);
    }

    private CatalogRules rulesOf(TableName name)
    {
        RestReply reply = send(name, Optional.empty());
        return reply.isForbidden() ? parse(send(name, Optional.of(ImmutableList.of())), true) : parse(reply, false);
    }

    /**
     * @param columns absent for all
     */
    private RestReply send(TableName name, Optional<List<String>> columns)
    {
        ObjectNode request = Json.newObject().putNull("select");
        columns.ifPresent(names -> names.forEach(request.putArray("select")::add));
        return client.send(RestRequest.of("get the query-auth rules of table " + name, RestOperation.AUTHORIZE_QUERY, name).withBody(request));
    }

    private static CatalogRules parse(RestReply reply, boolean limitsColumns)
    {
        return reply.parse(body -> {
            checkArgument(Json.optional(body, "columnMasking").map(JsonNode::isObject).orElse(true), "'columnMasking' is not an object");
            List<String> filters = Json.optional(body, "filter").stream().flatMap(_ -> Json.requiredArray(body, "filter").valueStream()).map(JsonNode::asText).toList();
            return new CatalogRules(filters, Json.textMap(body, "columnMasking"), limitsColumns);
        });
    }

    private static boolean isEnabled(Map<String, String> options)
    {
        return !options.getOrDefault(OPTION, "false").strip().equalsIgnoreCase("false");
    }
}
