package dev.trinopaimon.catalogs.rest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.store.ViewStore;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.HttpTap.Reply;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

import static dev.trinopaimon.catalogs.testing.CatalogValues.assertFails;
import static dev.trinopaimon.catalogs.testing.CatalogValues.idView;
import static dev.trinopaimon.catalogs.testing.CatalogValues.identifier;
import static dev.trinopaimon.catalogs.testing.ReferenceServer.DATABASE;
import static dev.trinopaimon.catalogs.testing.ReferenceServer.ROOT;
import static dev.trinopaimon.server.HttpTap.first;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Views as Paimon's client sees them, and that no failure loses one.
 */
final class TestRestViews
{
    private static final View OLD = idView("SELECT 1");
    private static final View NEW = idView("SELECT 2");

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
    void testCommentOptionsAndDialectsChangeInPlace()
            throws Exception
    {
        TableName name = new TableName(DATABASE, "altered");
        views().create(name, new View(OLD.fields(), "q", ImmutableMap.of("trino", "1", "flink", "1"), Optional.empty(), ImmutableMap.of("a", "1", "b", "1")));
        for (View next : ImmutableList.of(
                new View(OLD.fields(), "q", ImmutableMap.of("trino", "2", "spark", "2"), Optional.of("new"), ImmutableMap.of("a", "2", "c", "2")),
                new View(OLD.fields(), "q", ImmutableMap.of("trino", "2"), Optional.empty(), ImmutableMap.of("a", "2")))) {
            assertThat(rest.tap().record(Interference.NONE, () -> views().replace(name, next)))
                    .filteredOn(request -> !request.is("GET .*"))
                    .singleElement()
                    .hasToString("POST " + ROOT + "/databases/sales/views/altered");
            org.apache.paimon.view.View seen = rest.paimon().getView(identifier(name));
            assertThat(seen.comment()).isEqualTo(next.comment());
            assertThat(seen.dialects()).isEqualTo(next.dialects());
            assertThat(Maps.filterKeys(seen.options(), key -> key.length() == 1)).isEqualTo(next.options());
        }
    }

    @Test
    void testNewQueryAndNewName()
            throws Exception
    {
        TableName name = createInOwnDatabase("replaced");
        TableName renamed = new TableName(name.database(), "renamed");
        assertThat(views().create(name, NEW)).isFalse();
        views().replace(name, NEW);
        assertThat(views().rename(name, renamed)).isTrue();
        assertThat(rest.paimon().listViews(name.database())).containsExactly("renamed");
        assertThat(rest.paimon().getView(identifier(renamed)).query()).isEqualTo(NEW.query());
        views().drop(renamed);
        assertThat(rest.paimon().listViews(name.database())).isEmpty();
    }

    @Test
    void testRefusedDefinitionLeavesTheOldView()
    {
        TableName name = createInOwnDatabase("refused");
        rest.tap().record(first(1, "POST .*/views", (_, _) -> Reply.of(400, "{\"message\": \"bad query\"}")), () -> assertFails(() -> views().replace(name, NEW), INVALID_ARGUMENTS, "bad query"));
        assertThat(views().list(name.database())).containsExactly(name.table());
        assertThat(views().load(name)).contains(OLD);
    }

    @Test
    void testServerThatFailsAtAnyStepLosesNoView()
    {
        for (int step = 0; step < 8; step++) {
            TableName name = createInOwnDatabase("failing" + step);
            // Each of the four requests fails before and after it is carried out, and the server then stays down
            AtomicInteger halves = new AtomicInteger(step);
            Interference failing = (request, server) -> {
                Optional<Reply> reply = halves.getAndDecrement() > 0 ? Optional.of(server.send(request)) : Optional.empty();
                return reply.filter(_ -> halves.getAndDecrement() > 0).orElse(Reply.of(500, ""));
            };
            List<Throwable> failures = new ArrayList<>();
            rest.tap().record(failing, () -> Optional.ofNullable(catchThrowable(() -> views().replace(name, NEW))).ifPresent(failures::add));

            Optional<View> current = views().load(name);
            if (failures.isEmpty()) {
                assertThat(current).as("step %s", step).contains(NEW);
            }
            else if (!current.equals(Optional.of(OLD))) {
                String spare = views().list(name.database()).getLast();
                assertThat(views().load(new TableName(name.database(), spare))).as("step %s", step).contains(OLD);
                assertThat(failures.getFirst()).hasMessageContaining(spare);
            }
        }
    }

    private static TableName createInOwnDatabase(String database)
    {
        TableName name = new TableName(database, "v");
        rest.catalog().createDatabase(database);
        assertThat(views().create(name, OLD)).isTrue();
        return name;
    }

    private static ViewStore views()
    {
        return rest.catalog().views();
    }
}
