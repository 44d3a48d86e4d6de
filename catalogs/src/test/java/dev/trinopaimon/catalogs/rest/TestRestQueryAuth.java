package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.semantics.CatalogRules;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.HttpTap.Reply;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.SchemaChange;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

import static dev.trinopaimon.catalogs.testing.CatalogValues.assertFails;
import static dev.trinopaimon.catalogs.testing.CatalogValues.identifier;
import static dev.trinopaimon.server.HttpTap.first;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A table that the server puts under its access rules is under them however it is opened.
 */
final class TestRestQueryAuth
{
    private static final String OPTION = "query-auth.enabled";

    private static ReferenceServer rest;

    @BeforeAll
    static void start(@TempDir Path directory)
            throws Exception
    {
        rest = new ReferenceServer(directory);
    }

    @AfterAll
    static void stop()
            throws IOException
    {
        rest.close();
    }

    @Test
    void testOptionOfTheTableCoversOlderBranchesAndSchemas()
            throws Exception
    {
        Table open = createWithBranch("guarded");
        assertThat(waysInto(open)).noneMatch(TestRestQueryAuth::isGuarded);
        rest.paimon().alterTable(identifier(open.name()), SchemaChange.setOption(OPTION, "true"), false);
        assertThat(waysInto(open)).allMatch(TestRestQueryAuth::isGuarded);
        rest.paimon().alterTable(identifier(open.name()), SchemaChange.setOption(OPTION, "false"), false);
        assertThat(waysInto(open)).noneMatch(TestRestQueryAuth::isGuarded);
    }

    @Test
    void testOptionThatOnlyTheServerHas()
    {
        Table open = createWithBranch("ruled");
        rest.tap().record(addingOption("GET .*/ruled", _ -> {}), () -> assertThat(waysInto(open)).allMatch(TestRestQueryAuth::isGuarded));
        rest.tap().record(addingOption("GET .*/ruled%24branch_old", _ -> {}), () -> {
            Table main = rest.catalog().loadTable(open.name()).orElseThrow();
            assertThat(isGuarded(main)).isFalse();
            assertThat(isGuarded(main.loadBranch("old").orElseThrow())).isTrue();
        });
    }

    @Test
    void testExternalTableWhoseFilesAreAheadOfTheServer()
            throws Exception
    {
        Table open = createWithBranch("external");
        rest.paimon().alterTable(identifier(open.name()), SchemaChange.updateComment("newer"), false);
        Interference behind = addingOption("GET .*/external", entry -> entry.put("isExternal", true).put("schemaId", 0));
        rest.tap().record(behind, () -> assertThat(waysInto(open)).allMatch(TestRestQueryAuth::isGuarded));
    }

    @Test
    void testForbiddenBranchDoesNotOpen()
    {
        Table main = createWithBranch("forbidden");
        rest.server().addNoPermissionTable(identifier(main.name().ofBranch("old")));
        assertFails(() -> main.loadBranch("old"), PERMISSION_DENIED, "forbidden$branch_old");
    }

    private static Table createWithBranch(String name)
    {
        Table table = rest.createTable(name);
        table.snapshotServer().orElseThrow().createBranch(table, "old", Optional.empty());
        for (TableName ruled : List.of(table.name(), table.name().ofBranch("old"))) {
            rest.server().setRowFilterAuth(identifier(ruled), List.of(PredicateBuilder.alwaysFalse()));
        }
        return table;
    }

    /**
     * Loads the table again, and opens it as time travel, a branch and a worker do.
     */
    private static List<Table> waysInto(Table table)
    {
        Table main = rest.catalog().loadTable(table.name()).orElseThrow();
        Table branch = main.loadBranch("old").orElseThrow();
        return Stream.of(main, main.withSchema(main.schemas().read(0)), branch, branch.loadBranch("main").orElseThrow())
                .flatMap(opened -> Stream.of(opened, opened.reference().open(rest.catalog().environment())))
                .toList();
    }

    /**
     * Either the rules are known, or the table is refused.
     */
    private static boolean isGuarded(Table table)
    {
        return CatalogRules.restrict(table.options()) || table.options().findRefusal(Operation.READ).filter(reason -> reason.contains(OPTION)).isPresent();
    }

    private static Interference addingOption(String pattern, Consumer<ObjectNode> change)
    {
        return first(99, pattern, (request, server) -> {
            ObjectNode entry = (ObjectNode) Json.parse(new String(server.send(request).body(), UTF_8));
            entry.withObject("/schema/options").put(OPTION, "true");
            change.accept(entry);
            return Reply.of(200, entry.toString());
        });
    }
}
