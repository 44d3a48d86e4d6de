package dev.trinopaimon.reader.file;

import com.google.common.collect.ImmutableList;
import com.google.common.math.IntMath;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Paimon takes its zone from the JVM, so these tests change that. Our reads get theirs from the table's environment.
 */
@Isolated
final class TestTimestampsAcrossZones
{
    private static final List<Instant> INSTANTS = Stream.of(
                    "1000-03-01T00:00:00Z",
                    "1800-06-01T12:00:00.5Z",
                    "1900-06-01T12:00:00.000000001Z",
                    "1960-01-01T00:00:00.000999999Z",
                    "1960-01-01T00:00:00.001Z",
                    "1969-12-31T23:59:58.999999999Z",
                    "1969-12-31T23:59:59.0005Z",
                    "1969-12-31T23:59:59.5Z",
                    "1970-01-01T00:00:00Z",
                    "1970-01-01T03:00:00.25Z",
                    "1969-12-31T20:00:00.25Z",
                    "2021-03-14T02:30:00Z",
                    "2021-11-07T01:30:00.123456789Z",
                    "9999-12-31T23:59:59.999999999Z")
            .map(Instant::parse)
            .toList();

    private final TimeZone jvmZone = TimeZone.getDefault();
    private final PaimonOracle oracle;
    private int tableCount;

    TestTimestampsAcrossZones(@TempDir Path warehouse)
    {
        this.oracle = new PaimonOracle(warehouse);
    }

    @AfterEach
    void restoreZone()
    {
        TimeZone.setDefault(jvmZone);
    }

    @Test
    void testOrc()
    {
        for (String zone : ImmutableList.of("UTC", "Asia/Shanghai", "America/Los_Angeles", "GMT+08:00")) {
            assertReadsAsPaimon("orc", zone, zone);
            assertReadsAsPaimon("orc", zone, zone, "orc.timestamp-ltz.legacy.type=false");
        }
    }

    @Test
    void testOrcWrittenInAnotherZone()
    {
        assertReadsAsPaimon("orc", "Asia/Shanghai", "UTC");
        assertReadsAsPaimon("orc", "Asia/Shanghai", "UTC", "orc.timestamp-ltz.legacy.type=false");
    }

    @Test
    void testOtherFormatsIgnoreZones()
    {
        assertReadsAsPaimon("parquet", "Asia/Shanghai", "America/Los_Angeles");
        assertReadsAsPaimon("avro", "Asia/Shanghai", "America/Los_Angeles");
    }

    private void assertReadsAsPaimon(String format, String writerZone, String readerZone, String... options)
    {
        List<DataType> types = RandomValues.SCALAR_TYPES.stream().filter(type -> type.is(DataTypeFamily.TIMESTAMP) && TestDataFileTypes.canStore(format, type)).toList();
        Schema.Builder schema = Schema.newBuilder().option("file.format", format);
        IntStream.range(0, types.size()).forEach(index -> schema.column("c" + index, types.get(index)));
        // A file per row makes statistics as tight as they can be
        schema.column("p", DataTypes.INT()).partitionKeys("p");
        TimeZone.setDefault(TimeZone.getTimeZone(writerZone));
        OracleTable table = oracle.createTable("t" + tableCount++, schema, options);
        table.insertAll(INSTANTS.stream().map(instant -> Stream.concat(types.stream().map(type -> value(type, instant)), Stream.of(INSTANTS.indexOf(instant))).toList()).toList());

        TimeZone.setDefault(TimeZone.getTimeZone(readerZone));
        List<List<Object>> expected = table.rows();
        FileRows files = new FileRows(table);
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Apia"));
        String description = "%s written in %s, read in %s %s".formatted(format, writerZone, readerZone, Arrays.toString(options));
        assertThat(files.text()).as(description).containsExactlyElementsOf(TextRows.of(expected));
        List<DataField> fields = files.table().schema().fields();
        for (List<Object> row : expected) {
            Map<Integer, Domain> domains = fields.stream().collect(toImmutableMap(DataField::id, field -> Domain.singleValue(field.storageType(), BlockValues.toNative(field.storageType(), row.get(field.id())))));
            assertThat(files.rows(fields, TupleDomain.withColumnDomains(domains))).as("%s, filtered", description).contains(row).hasSizeLessThan(INSTANTS.size() + (format.equals("avro") ? 1 : 0));
        }
    }

    private static Object value(DataType type, Instant instant)
    {
        Instant cut = instant.minusNanos(instant.getNano() % IntMath.pow(10, 9 - DataTypeChecks.getPrecision(type)));
        return type.is(DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE) ? LocalDateTime.ofInstant(cut, UTC) : cut;
    }
}
