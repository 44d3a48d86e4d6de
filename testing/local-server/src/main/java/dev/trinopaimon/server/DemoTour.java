package dev.trinopaimon.server;

import java.io.PrintStream;
import java.sql.SQLException;
import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * Loads, upserts, merges and compacts one table, printing each statement and its result.
 */
public final class DemoTour
{
    private static final String TOTALS =
            """
            SELECT orderstatus, count(*) AS orders, sum(totalprice) AS total
            FROM paimon.%1$s.orders
            GROUP BY orderstatus ORDER BY orderstatus""";

    private static final String FILES =
            """
            SELECT bucket, sorted_runs, files, records, delete_records
            FROM paimon.%1$s."orders$health" ORDER BY bucket""";

    private final LocalServer server;
    private final PrintStream output;
    private final String schema;

    public DemoTour(LocalServer server, PrintStream output)
            throws SQLException
    {
        this.server = requireNonNull(server, "server is null");
        this.output = requireNonNull(output, "output is null");
        this.schema = unusedSchema(server);
    }

    public void run()
            throws SQLException
    {
        step("Load TPC-H orders into a primary-key table",
                "CREATE SCHEMA paimon.%1$s",
                """
                CREATE TABLE paimon.%1$s.orders WITH (primary_key = ARRAY['orderkey'], bucket = '2') AS
                SELECT orderkey, custkey, orderstatus, CAST(totalprice AS decimal(12, 2)) AS totalprice, orderdate
                FROM tpch.tiny.orders""",
                TOTALS);
        step("Upsert: an INSERT replaces the rows whose keys exist, here to finish every pending order",
                """
                INSERT INTO paimon.%1$s.orders
                SELECT orderkey, custkey, 'F', totalprice, orderdate
                FROM paimon.%1$s.orders WHERE orderstatus = 'P'""");
        step("MERGE: cancel order 1, reprice order 2, add order 60001",
                """
                MERGE INTO paimon.%1$s.orders AS o
                USING (VALUES (1, NULL), (2, 100.00), (60001, 250.00)) AS changes (orderkey, totalprice)
                ON o.orderkey = changes.orderkey
                WHEN MATCHED AND changes.totalprice IS NULL THEN DELETE
                WHEN MATCHED THEN UPDATE SET totalprice = changes.totalprice
                WHEN NOT MATCHED THEN INSERT VALUES (changes.orderkey, 1, 'N', changes.totalprice, DATE '1998-08-03')""");
        step("Query: the sorted runs of the three commits are merged as they are read",
                "SELECT * FROM paimon.%1$s.orders WHERE orderkey IN (1, 2, 3, 60001) ORDER BY orderkey",
                TOTALS,
                FILES);
        step("Compact each bucket into one sorted run",
                "ALTER TABLE paimon.%1$s.orders EXECUTE compact");
        step("Query again: the same rows from fewer files",
                TOTALS,
                FILES);
    }

    private void step(String title, String... templates)
            throws SQLException
    {
        output.printf("%n-- %s%n", title);
        for (String template : templates) {
            String sql = template.formatted(schema);
            output.printf("%ntrino> %s;%n", sql.replace("\n", "\n    -> "));
            output.println(server.execute(sql).toText());
        }
    }

    // The warehouse may be the user's own lake, where the tour must touch nothing that exists
    private static String unusedSchema(LocalServer server)
            throws SQLException
    {
        List<String> existing = server.execute("SHOW SCHEMAS FROM paimon").rows().stream().map(List::getFirst).toList();
        String schema = "demo";
        for (int suffix = 2; existing.contains(schema); suffix++) {
            schema = "demo_" + suffix;
        }
        return schema;
    }
}
