package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.trinopaimon.format.options.OptionType.Kind;
import dev.trinopaimon.format.options.TableOption.Trait;
import org.apache.paimon.iceberg.IcebergOptions;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.FallbackKey;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.options.Options;
import org.apache.paimon.utils.TimeUtils;
import org.junit.jupiter.api.Test;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Compares the table of options with Paimon's own declarations, so that an upgrade of Paimon shows what is new.
 */
final class TestOptionTable
{
    private static final List<ConfigOption<?>> PAIMONS = ImmutableList.copyOf(Iterables.concat(org.apache.paimon.CoreOptions.getOptions(), IcebergOptions.getOptions()));
    private static final Map<Class<?>, Kind> KINDS = ImmutableMap.of(
            Boolean.class, Kind.BOOLEAN,
            Integer.class, Kind.INT,
            Long.class, Kind.LONG,
            Double.class, Kind.NUMBER,
            Float.class, Kind.NUMBER,
            MemorySize.class, Kind.SIZE,
            Duration.class, Kind.DURATION);

    @Test
    void testEachKeyHasOneRow()
    {
        assertThat(Lists.transform(OptionTable.ALL, TableOption::key)).doesNotHaveDuplicates();
        assertThat(PAIMONS.stream().map(ConfigOption::key).filter(key -> OptionTable.find(key).filter(row -> key.contains("#") || row.key().equals(key)).isEmpty())).isEmpty();
    }

    @Test
    void testOldSpellings()
    {
        assertThat(differences((paimons, ours) -> !Streams.stream(paimons.fallbackKeys()).map(FallbackKey::getKey).toList().equals(ours.fallbackKeys()))).isEmpty();
    }

    @Test
    void testTypes()
    {
        assertThat(differences((paimons, ours) -> KINDS.containsKey(typeOf(paimons)) && KINDS.get(typeOf(paimons)) != ours.type().kind()))
                // Paimon declares an integer, but only ever hands the value to Parquet, which takes a boolean
                .containsExactly("parquet.enable.dictionary");
    }

    @Test
    void testChoices()
    {
        assertThat(differences((paimons, ours) -> typeOf(paimons).isEnum()
                && !ours.type().choices().stream().map(choice -> parse(paimons, choice)).collect(toImmutableSet()).equals(ImmutableSet.copyOf(typeOf(paimons).getEnumConstants()))))
                .isEmpty();
    }

    @Test
    void testDefaults()
    {
        assertThat(differences((paimons, ours) -> !Optional.ofNullable(paimons.defaultValue()).filter(value -> !value.equals("") && !value.equals(ImmutableMap.of()))
                .equals(ours.defaultText().filter(text -> !text.isEmpty()).map(text -> parse(paimons, text)))))
                .containsExactlyInAnyOrder(
                        // These suit Trino's splits and memory
                        "sort-spill-threshold",
                        "source.split.target-size",
                        // No limit, which Paimon spells as the greatest number
                        "target-file-row-num",
                        "write-buffer-spill.max-disk-size",
                        // Paimon leaves the default to Parquet
                        "parquet.enable.dictionary");
    }

    @Test
    void testImmutableOptions()
    {
        assertThat(OptionTable.ALL.stream().filter(option -> option.is(Trait.IMMUTABLE)).map(TableOption::key)).containsAll(org.apache.paimon.CoreOptions.IMMUTABLE_OPTIONS);
    }

    @Test
    void testPaimonReadsQuantitiesAsTyped()
    {
        ImmutableMap.of("256 mb", 256L << 20, "1.5GB", 3L << 29, "64kB", 64L << 10, " 2 GiB ", 2L << 30, "1PB", 1L << 50, "12", 12L).forEach((typed, bytes) ->
                assertThat(MemorySize.parse(OptionTable.spellValue("target-file-size", typed)).getBytes()).as(typed).isEqualTo(bytes));
        ImmutableMap.of("7 Days", "P7D", "1.5h", "PT90M", "7.00d", "P7D", "5m", "PT5M", "1000us", "PT0.001S", "10000", "PT10S").forEach((typed, duration) ->
                assertThat(TimeUtils.parseDuration(OptionTable.spellValue("snapshot.time-retained", typed))).as(typed).isEqualTo(Duration.parse(duration)));
    }

    @Test
    void testRetentionNeedsAUnit()
    {
        List<TableOption<?>> retentions = OptionTable.ALL.stream().filter(option -> option.key().matches(".*(time-retained|expiration-time|expire-time|retention|ttl)")).toList();
        assertThat(retentions).hasSizeGreaterThan(7);
        for (TableOption<?> option : retentions) {
            for (String number : ImmutableList.of("1", "30", "9999")) {
                assertThatThrownBy(() -> option.type().parseNew(number)).as(option.key()).hasMessageContaining("'%s d'", number);
                assertThat((Object) new TableOptions("a.b", ImmutableMap.of(option.key(), number)).get(option)).isEqualTo(Duration.ofMillis(Long.parseLong(number)));
            }
            ImmutableList.of("0", "10000", "30 ms", "30d").forEach(option.type()::parseNew);
        }
    }

    @Test
    void testRefusesOnlyTheOperationsAtRisk()
    {
        assertThat(refused("primary-key.nullable", "TRUE")).containsExactly(Operation.WRITE_ROWS, Operation.COMPACT, Operation.CHANGE_FILES);
        assertThat(refused("primary-key.nullable", "False")).isEmpty();
        assertThat(refused("type", "object-table")).containsExactlyElementsOf(EnumSet.complementOf(EnumSet.of(Operation.READ)));
        assertThat(refused("type", "MATERIALIZED_TABLE")).isEmpty();
        assertThat(refused("log.scan", "compacted-full")).contains(Operation.READ);
        assertThat(refused("fields.m.map.storage-layout", "shared-shredding")).containsExactly(Operation.WRITE_ROWS, Operation.COMPACT);
        assertThat(refused("file-index.bsi.columns", "a")).containsExactly(Operation.WRITE_ROWS, Operation.COMPACT);
        assertThat(refused("file-index.bitmap.columns", "a")).isEmpty();
        assertThat(refused("tag.callbacks", "a.B")).contains(Operation.CHANGE_TAGS);
        assertThat(refused("tag.automatic-creation", "daily")).isEmpty();
        assertThat(refused("record-level.expire-time", "1 d")).isEmpty();
        assertThat(refused("partition.end-input-to-done", "true")).isEmpty();
    }

    @Test
    void testSecrets()
    {
        for (String key : ImmutableList.of("s3.secret-key", "s3.access.key", "fs.oss.accessKeySecret", "fs.azure.account.key.x", "metadata.iceberg.rest.token", "metadata.iceberg.rest.header.Authorization", "JDBC.PASSWORD", "s3.sse.customer-key", "orc.key.provider.password")) {
            assertThat(SecretOptions.mask(key, "x")).as(key).isEqualTo("***");
        }
        assertThat(SecretOptions.mask("metadata.iceberg.uri", "thrift://me:pw@localhost")).isEqualTo("***");
        Map<String, String> harmless = ImmutableMap.of("fields.token.aggregate-function", "max", "bucket-key", "password", "s3.endpoint", "http://localhost:9000");
        assertThat(SecretOptions.mask(harmless)).isEqualTo(harmless);
        assertThat(new TableOptions("a.b", ImmutableMap.of("parquet.encryption.footer.key", "hunter2")).findRefusal(Operation.WRITE_ROWS).orElseThrow()).doesNotContain("hunter2");
    }

    private static List<Operation> refused(String key, String value)
    {
        return Stream.of(Operation.values()).filter(operation -> new TableOptions("a.b", ImmutableMap.of(key, value)).findRefusal(operation).isPresent()).toList();
    }

    private static List<String> differences(BiPredicate<ConfigOption<?>, TableOption<?>> differ)
    {
        return PAIMONS.stream().filter(option -> OptionTable.find(option.key()).filter(row -> differ.test(option, row)).isPresent()).map(ConfigOption::key).toList();
    }

    private static Object parse(ConfigOption<?> option, String text)
    {
        try {
            return Options.fromMap(ImmutableMap.of(option.key(), text)).get(option);
        }
        catch (IllegalArgumentException e) {
            return e;
        }
    }

    private static Class<?> typeOf(ConfigOption<?> option)
    {
        try {
            Method getter = ConfigOption.class.getDeclaredMethod("getClazz");
            getter.setAccessible(true);
            return (Class<?>) getter.invoke(option);
        }
        catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
