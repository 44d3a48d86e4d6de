package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Paimon's ORC reader depends on the JVM's zone, so these tests change it and run alone.
 */
@Isolated
final class TestOrcZones
{
    private final TimeZone originalZone = TimeZone.getDefault();

    @AfterEach
    void restoreZone()
    {
        TimeZone.setDefault(originalZone);
    }

    @Test
    void testPaimonReadsTimestampsInItsZone(@TempDir Path warehouse)
    {
        // The second lies in the hour that New York's clocks repeat
        List<List<Object>> rows = Stream.of("2024-07-01T12:00:00.123456", "2024-11-03T01:30:00", "1950-01-01T00:00:00.5", "2024-03-10T03:00:00")
                .map(LocalDateTime::parse)
                .map(time -> row(time, time.toInstant(ZoneOffset.UTC)))
                .toList();
        for (String zone : ImmutableList.of("Asia/Shanghai", "America/New_York")) {
            TimeZone.setDefault(TimeZone.getTimeZone(zone));
            for (boolean legacy : ImmutableList.of(true, false)) {
                OracleTable table = create(warehouse, zone.substring(0, 4) + legacy, legacy);
                WrittenFiles.append(table, rows);
                WrittenFiles.assertRows(table, rows);
            }
        }
    }

    @Test
    void testLegacyEncodingRefusesSkippedLocalTimes(@TempDir Path warehouse)
    {
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        OracleTable table = create(warehouse, "gap", true);
        assertThatThrownBy(() -> WrittenFiles.append(table, ImmutableList.of(row(null, Instant.parse("2024-03-10T02:30:00Z")))))
                .hasMessageContaining("orc.timestamp-ltz.legacy.type")
                .hasMessageContaining("does not exist in zone America/New_York");
    }

    private static OracleTable create(Path warehouse, String name, boolean legacy)
    {
        return new PaimonOracle(warehouse).createTable(name, "t TIMESTAMP(6), z TIMESTAMP(6) WITH LOCAL TIME ZONE", "file.format=orc", "orc.timestamp-ltz.legacy.type=" + legacy);
    }
}
