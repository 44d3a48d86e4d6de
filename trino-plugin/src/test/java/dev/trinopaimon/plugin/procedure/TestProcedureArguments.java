package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import org.junit.jupiter.api.Test;

import java.time.Duration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestProcedureArguments
{
    @Test
    void testDurations()
    {
        ImmutableMap.of("0", "PT0S", "7d", "PT168H", "30 MIN", "PT30M", "5m", "PT5M", "1.5h", "PT1H30M", "1.00d", "PT24H")
                .forEach((text, expected) -> assertThat(duration(text)).as(text).isEqualTo(Duration.parse(expected)));
        for (String text : ImmutableList.of("90", "6M", "-1d", "1 week", "d", "")) {
            assertThatThrownBy(() -> duration(text)).as(text).hasMessageContainingAll("'retention'", "expected");
        }
    }

    private static Duration duration(String text)
    {
        return ProcedureArguments.of("create_tag", ImmutableMap.of("retention", text)).duration("retention").orElseThrow();
    }
}
