package dev.trinopaimon.product.features;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Runs each line of its input as Spark SQL, and writes the rows or the failure to the next numbered file. Spark is on its class
 * path only at run time.
 */
public final class SparkShell
{
    private SparkShell() {}

    static void main()
            throws Exception
    {
        Object builder = Class.forName("org.apache.spark.sql.classic.SparkSession").getMethod("builder").invoke(null);
        Object spark = builder.getClass().getMethod("getOrCreate").invoke(builder);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        int count = 0;
        for (String statement = input.readLine(); statement != null; statement = input.readLine()) {
            StringBuilder reply = new StringBuilder();
            try {
                Object result = spark.getClass().getMethod("sql", String.class).invoke(spark, statement);
                for (Object row : (List<?>) result.getClass().getMethod("collectAsList").invoke(result)) {
                    reply.append(row.getClass().getMethod("mkString", String.class).invoke(row, "|")).append('\n');
                }
            }
            catch (InvocationTargetException e) {
                reply.append("failed: ").append(e.getCause());
            }
            Files.move(Files.writeString(Path.of("reply"), reply), Path.of("reply-" + count++));
        }
        Runtime.getRuntime().halt(0);
    }
}
