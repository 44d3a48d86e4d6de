package dev.trinopaimon.plugin.handle;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.Quantities;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.SqlTimestampWithTimeZone;
import io.trino.spi.type.TimestampWithTimeZoneType;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * The arguments of one call, in the form that travels between nodes. Those that were left out or NULL are absent.
 */
public record ProcedureArguments(String procedure, Map<String, String> values, Map<String, List<String>> arrays)
{
    public ProcedureArguments
    {
        requireNonNull(procedure, "procedure is null");
        values = ImmutableMap.copyOf(values);
        arrays = ImmutableMap.copyOf(arrays);
    }

    public static ProcedureArguments of(String procedure, Map<String, Object> properties)
    {
        ImmutableMap.Builder<String, String> values = ImmutableMap.builder();
        ImmutableMap.Builder<String, List<String>> arrays = ImmutableMap.builder();
        properties.forEach((name, value) -> {
            if (value instanceof List<?> elements) {
                if (elements.stream().anyMatch(Objects::isNull)) {
                    throw invalid(procedure, name, "it contains NULL");
                }
                arrays.put(name, elements.stream().map(Object::toString).collect(toImmutableList()));
            }
            else if (value != null) {
                values.put(name, value.toString());
            }
        });
        return new ProcedureArguments(procedure, values.buildOrThrow(), arrays.buildOrThrow());
    }

    /**
     * Declares an argument of type {@code array(varchar)}.
     */
    public static PropertyMetadata<?> arrayArgument(String name, String description)
    {
        return new PropertyMetadata<>(name, description, new ArrayType(VARCHAR), List.class, null, false, value -> (List<?>) value, value -> value);
    }

    /**
     * Declares an argument of type {@code timestamp with time zone}.
     */
    public static PropertyMetadata<?> timeArgument(String name, String description)
    {
        return new PropertyMetadata<>(
                name,
                description,
                TimestampWithTimeZoneType.TIMESTAMP_TZ_PICOS,
                Instant.class,
                null,
                false,
                value -> Instant.ofEpochMilli(((SqlTimestampWithTimeZone) value).getEpochMillis()),
                time -> SqlTimestampWithTimeZone.newInstance(TimestampWithTimeZoneType.MAX_PRECISION, time.toEpochMilli(), 0, UTC_KEY));
    }

    /**
     * @param parser throws {@link IllegalArgumentException} for a bad value, as those of {@link OptionValues} do
     */
    public <T> Optional<T> find(String name, Function<String, T> parser)
    {
        try {
            return Optional.ofNullable(values.get(name)).map(parser);
        }
        catch (IllegalArgumentException e) {
            throw invalid(name, "'%s': %s".formatted(values.get(name), e.getMessage()));
        }
    }

    public <T> T require(String name, Function<String, T> parser)
    {
        return find(name, parser).orElseThrow(() -> invalid(name, "it is required"));
    }

    public boolean flag(String name)
    {
        return find(name, OptionValues::parseBoolean).orElse(false);
    }

    public Optional<Duration> duration(String name)
    {
        return find(name, ProcedureArguments::parseDuration);
    }

    public Optional<List<String>> array(String name)
    {
        return Optional.ofNullable(arrays.get(name));
    }

    public TrinoException invalid(String name, String reason)
    {
        return invalid(procedure, name, reason);
    }

    /**
     * A bare number would mean milliseconds, which as a retention deletes nearly everything.
     */
    private static Duration parseDuration(String value)
    {
        Quantities.checkRetention(value, Long.MAX_VALUE);
        return OptionValues.parseDuration(value);
    }

    private static TrinoException invalid(String procedure, String name, String reason)
    {
        return new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Invalid argument '%s' of procedure %s: %s".formatted(name, procedure, reason));
    }
}
