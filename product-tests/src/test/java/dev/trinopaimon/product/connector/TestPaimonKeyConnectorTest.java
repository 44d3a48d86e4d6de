package dev.trinopaimon.product.connector;

import io.trino.sql.planner.plan.AggregationNode;
import io.trino.testing.QueryRunner;
import io.trino.testing.sql.TestTable;
import io.trino.tpch.TpchTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Trino's connector test on primary-key tables. The queries merge two runs, and the tests of row changes get the key that they
 * name.
 */
final class TestPaimonKeyConnectorTest
        extends BasePaimonConnectorTest
{
    private static final Pattern MAKES_ITS_OWN_TABLES = Pattern.compile("DataMapping|^testSet|ColumnName|Comment|View|Rename|Drop|^testAdd|^testCreate|LongName");

    @RegisterExtension
    static final ExecutionCondition ONLY_ON_KEY_TABLES = context -> context.getTestMethod().filter(test -> MAKES_ITS_OWN_TABLES.matcher(test.getName()).find()).isPresent()
            ? ConditionEvaluationResult.disabled("Its tables have no key, so it is the same test as in TestPaimonConnectorTest")
            : ConditionEvaluationResult.enabled("It can meet a key table");

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        QueryRunner runner = PaimonQueryRunner.start();
        for (TpchTable<?> table : REQUIRED_TPCH_TABLES) {
            String name = table.getTableName();
            String key = table.getColumns().getFirst().getSimplifiedColumnName();
            runner.execute("CREATE TABLE %s %s".formatted(name, keyed("AS TABLE tpch.tiny." + name, key)));
            runner.execute("INSERT INTO %s SELECT * FROM tpch.tiny.%1$s WHERE %s %% 3 = 0".formatted(name, key));
        }
        return runner;
    }

    @Override
    protected TestTable createTestTableForWrites(String namePrefix, String definition, String primaryKey)
    {
        // These check the count of a DELETE that drops all files, which is known only if the files need no merge
        boolean countsFiles = namePrefix.startsWith("test_delete_with_");
        return newTrinoTable(namePrefix, keyed(definition, primaryKey).replace("bucket = '2'", "bucket = '2', deletion_vectors_enabled = '%s'".formatted(countsFiles)));
    }

    @Override
    protected TestTable createTestTableForWrites(String namePrefix, String definition, List<String> rows, String primaryKey)
    {
        return newTrinoTable(namePrefix, keyed(definition, primaryKey), rows);
    }

    @Override
    protected void createTableForWrites(String statement, String name, Optional<String> primaryKey, OptionalInt updateCount)
    {
        super.createTableForWrites(primaryKey.map(key -> keyed(statement, key)).orElse(statement), name, primaryKey, updateCount);
    }

    /**
     * The original expects a table without a key.
     */
    @Test
    @Override
    public void testShowCreateTable()
    {
        assertThat((String) computeScalar("SHOW CREATE TABLE orders")).contains("orderkey bigint NOT NULL", "bucket = '2'", "primary_key = ARRAY['orderkey']");
    }

    /**
     * Trino's own cases ask for every aggregate, which only a database can compute. These are the ones that the order of keys answers.
     */
    @Test
    void testExtremesOfTheKeyArePushedDown()
    {
        assertThat(query("SELECT min(orderkey), max(orderkey) FROM orders")).isFullyPushedDown();
        assertThat(query("SELECT max(custkey) FROM orders")).isNotFullyPushedDown(AggregationNode.class);
    }

    /**
     * Puts the table properties before the query, or else at the end.
     */
    private static String keyed(String definition, String primaryKey)
    {
        String properties = " WITH (primary_key = ARRAY['%s'], bucket = '2') ".formatted(primaryKey.replaceAll(", ?", "', '"));
        Matcher query = Pattern.compile("\\bAS\\s").matcher(definition);
        int position = query.find() ? query.start() : definition.length();
        return definition.substring(0, position) + properties + definition.substring(position);
    }
}
