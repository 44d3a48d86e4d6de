package dev.trinopaimon.product.differential;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.semantics.Layout;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Paimon's library writes a random table per seed, and Trino has to read it as Paimon does.
 * {@code -Ddifferential.seed} gives the first seed, or a list of them, and {@code -Ddifferential.rounds} how many
 * seeds run from each.
 */
final class TestRandomTables
{
    private static final List<Layout> KINDS = ImmutableList.<Layout>builder().add(Layout.values()).add(Layout.FIXED_BUCKET, Layout.FIXED_BUCKET).build();

    @TestFactory
    Stream<DynamicTest> testReadsAsPaimonDoes()
    {
        int rounds = Integer.getInteger("differential.rounds", KINDS.size());
        return Splitter.on(',').splitToStream(System.getProperty("differential.seed", "0"))
                .map(Long::parseLong)
                .flatMap(first -> LongStream.range(first, first + rounds).boxed())
                .map(seed -> DynamicTest.dynamicTest("seed " + seed, () -> runRound(seed)));
    }

    static void runRound(long seed)
            throws Exception
    {
        SharedCluster cluster = SharedCluster.get();
        // Neighbouring seeds start java.util.Random alike unless they are mixed
        Choices choose = new Choices(new Random(new SplittableRandom(seed).nextLong()));
        RandomTable definition = new RandomTable(choose, KINDS.get(Math.floorMod(seed, KINDS.size())));
        RandomNames names = new RandomNames(choose.random(), false);
        String database = SharedCluster.uniqueName(names.next());
        String name = names.next();
        List<String> log = new ArrayList<>();
        log.add("%s table %s".formatted(definition.kind(), definition.schema()));
        try {
            OracleTable table = cluster.oracle().createTable(database, name, definition.schema());
            RandomHistory history = new RandomHistory(choose, definition, table, cluster.externalDirectory().resolve("seed-" + seed), log::add);
            String sqlName = RandomNames.quote(database) + "." + RandomNames.quote(name);
            // A scan after each write leaves outcomes in the merge cache, which the later commits must not revive
            history.run(choose.between(1, 10), () -> cluster.execute("SELECT count(*) FROM " + sqlName));
            if (!definition.schema().partitionKeys().isEmpty() && choose.oneIn(8)) {
                history.addFallbackBranch(cluster.oracle(), database);
            }
            else {
                history.finish();
            }

            log.add("read as " + table.paimon().rowType());
            ReadComparison comparison = new ReadComparison(cluster, choose, definition, table, sqlName);
            comparison.checkFullScan();
            comparison.checkPointLookup();
            comparison.checkEnds();
            for (int query = 0; query < 6; query++) {
                comparison.checkRandomQuery();
            }
        }
        catch (AssertionError | Exception e) {
            throw new AssertionError("Repeat with -Ddifferential.seed=%s -Ddifferential.rounds=1: %s%n%s".formatted(seed, Ascii.truncate(e.toString(), 5000, "..."), String.join("\n", log)), e);
        }
        cluster.oracle().catalog().dropDatabase(database, false, true);
    }
}
