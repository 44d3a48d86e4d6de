package dev.trinopaimon.benchmark.data;

import com.google.common.hash.Hashing;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.Timestamp;

import java.util.List;
import java.util.SplittableRandom;

import static dev.trinopaimon.benchmark.data.BenchmarkTable.PARTIAL_UPDATE;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.STRING_KEY;

/**
 * The row of a key at a revision. Values are pseudo-random and repeatable.
 */
public final class RowGenerator
{
    public static final int CUSTOMERS = 1_000_000;
    public static final int MAX_PRICE_CENTS = 1_000_000;
    public static final String TENANT = "tenant-0001";
    public static final String LONG_PREFIX = "https://shop.example.com/europe/customers/order/";

    private static final List<String> WORDS = List.of(
            "apparel",
            "audio",
            "baby",
            "beauty",
            "books",
            "cameras",
            "computers",
            "furniture",
            "games",
            "garden",
            "grocery",
            "health",
            "jewelry",
            "kitchen",
            "luggage",
            "music",
            "office",
            "pets",
            "sports",
            "tools");

    private RowGenerator() {}

    public static GenericRow row(BenchmarkTable table, long key, int revision)
    {
        SplittableRandom random = new SplittableRandom((key << 20) + revision + 1);
        Object id = id(table, key);
        // The same at every revision, because one table has it in its key
        int customer = new SplittableRandom(key << 20).nextInt(CUSTOMERS);
        Decimal price = Decimal.fromUnscaledLong(random.nextLong(MAX_PRICE_CENTS), 12, 2);
        double score = random.nextDouble(1_000_000_000);
        if (table == PARTIAL_UPDATE && revision > 0) {
            return GenericRow.of(id, null, null, revision, price, score, null, null);
        }
        BinaryString category = BinaryString.fromString(word(random));
        BinaryString note = BinaryString.fromString(word(random) + " and " + word(random) + " #" + random.nextInt(1_000_000));
        return switch (table) {
            case TENANT_KEY -> GenericRow.of(id, customer, category, revision, price, score, created(key), note, BinaryString.fromString(TENANT));
            case STREAMED -> GenericRow.of(id, null, category, revision, price, Math.floor(score % 1000), null, null, day(key));
            default -> GenericRow.of(id, customer, category, revision, price, score, created(key), note);
        };
    }

    public static int day(long key)
    {
        return (int) (key % BenchmarkTable.DAYS);
    }

    private static Object id(BenchmarkTable table, long key)
    {
        return switch (table) {
            case STRING_KEY -> BinaryString.fromString("order-" + (1_000_000_000L + key));
            case LONG_PREFIX_KEY -> BinaryString.fromString(LONG_PREFIX + (1_000_000_000L + key));
            case TENANT_KEY -> BinaryString.fromString(Hashing.murmur3_128().hashLong(key).toString());
            default -> key;
        };
    }

    public static Timestamp created(long key)
    {
        return Timestamp.fromEpochMillis(key * 1000);
    }

    /**
     * A query with the same columns and similar values, for the keys below {@code count} in scattered order.
     */
    public static String scatteredRowsQuery(long count)
    {
        // Multiplying by a prime larger than the count permutes the keys
        return """
               SELECT id,
                   CAST(noise %% %2$s AS integer) AS customer,
                   CAST('category ' || CAST(noise %% 20 AS varchar) AS varchar) AS category,
                   0 AS revision,
                   CAST(CAST(noise / 7 %% %3$s AS decimal(10, 0)) * 0.01 AS decimal(12, 2)) AS price,
                   noise / 3e0 AS score,
                   date_add('second', id, TIMESTAMP '1970-01-01 00:00:00.000000') AS created,
                   CAST('a note about #' || CAST(noise / 11 AS varchar) AS varchar) AS note
               FROM (
                   SELECT n * 2654435761 %% %1$s AS id, (n * n %% 2147483647 + n) * 48271 %% 2147483647 AS noise
                   FROM TABLE(sequence(start => 0, stop => %1$s - 1)) AS numbers (n))
               """.formatted(count, CUSTOMERS, MAX_PRICE_CENTS);
    }

    private static String word(SplittableRandom random)
    {
        return WORDS.get(random.nextInt(WORDS.size()));
    }
}
