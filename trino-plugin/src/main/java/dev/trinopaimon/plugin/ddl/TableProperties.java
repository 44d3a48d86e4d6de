package dev.trinopaimon.plugin.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.options.SecretOptions;
import dev.trinopaimon.format.schema.ColumnOptions;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.plugin.handle.MaterializedViewNames;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The table properties, and their mapping to Paimon's options.
 */
public final class TableProperties
{
    public static final String PRIMARY_KEY = "primary_key";
    static final String PARTITIONED_BY = "partitioned_by";
    private static final String EXTRA_PROPERTIES = "extra_properties";
    // Trino cannot print a map in SHOW CREATE TABLE, so the same options also have a form as an array
    private static final String EXTRA_OPTIONS = "extra_options";
    /**
 * Is not in {@link #ALL}, so only the connector can give it.
 */
    public static final String MATERIALIZED_VIEW = "$materialized_view";
    private static final Type VARCHAR_ARRAY = new ArrayType(VARCHAR);

    public static final List<PropertyMetadata<?>> ALL = ImmutableList.<PropertyMetadata<?>>builder()
            .add(structured(PRIMARY_KEY, "Columns that identify a row", VARCHAR_ARRAY, List.class))
            .add(structured(PARTITIONED_BY, "Partition columns", VARCHAR_ARRAY, List.class))
            .add(structured(EXTRA_PROPERTIES, "Any other options, by their Paimon keys", new MapType(VARCHAR, VARCHAR, StorageTypes.TYPE_OPERATORS), Map.class))
            .add(structured(EXTRA_OPTIONS, "The same as extra_properties, as pairs of key and value", new ArrayType(VARCHAR_ARRAY), List.class))
            .addAll(Maps.transformEntries(OptionTable.BY_PROPERTY, (name, option) -> stringProperty(name, option.treatment().explanation(), null, !option.isApplied())).values())
            .build();

    private TableProperties() {}

    public static Map<String, Object> of(TableSchema schema)
    {
        ImmutableMap.Builder<String, Object> properties = ImmutableMap.builder();
        if (schema.hasPrimaryKey()) {
            properties.put(PRIMARY_KEY, schema.primaryKeys().stream().map(CatalogNames::lowerCase).collect(toImmutableList()));
        }
        if (!schema.partitionKeys().isEmpty()) {
            properties.put(PARTITIONED_BY, schema.partitionKeys().stream().map(CatalogNames::lowerCase).collect(toImmutableList()));
        }
        List<List<String>> extras = new ArrayList<>();
        ImmutableSortedMap.copyOf(SecretOptions.mask(schema.options())).forEach((key, value) -> {
            if (OptionTable.hasVisibleProperty(key)) {
                properties.put(OptionTable.propertyName(key), value);
            }
            else if (!key.equals("path") && !key.equals(MaterializedViewNames.OPTION)) {
                extras.add(ImmutableList.of(key, value));
            }
        });
        if (!extras.isEmpty()) {
            properties.put(EXTRA_OPTIONS, extras);
        }
        return properties.buildOrThrow();
    }

    /**
     * Returns the stored names of the columns that {@link #PRIMARY_KEY} or {@link #PARTITIONED_BY} lists.
     */
    static List<String> columns(String property, Optional<Object> value, List<DataField> fields)
    {
        ImmutableList.Builder<String> columns = ImmutableList.builder();
        for (Object name : (List<?>) value.orElse(ImmutableList.of())) {
            String column = name == null ? null : Columns.storedSpelling(fields).apply((String) name);
            if (fields.stream().noneMatch(field -> field.name().equals(column))) {
                throw invalid(property, "there is no column '%s'".formatted(name));
            }
            columns.add(column);
        }
        return columns.build();
    }

    /**
     * Returns the options with the properties applied. An empty property, or a null value among the extra ones, resets an option.
     * The mask that stands for a secret in {@code SHOW CREATE TABLE} leaves the option as it is.
     */
    static Map<String, String> apply(Map<String, Optional<Object>> properties, Map<String, String> current, List<DataField> fields)
    {
        Map<String, Optional<String>> settings = Maps.filterEntries(settings(properties), setting -> !SecretOptions.isMask(setting.getKey(), setting.getValue().orElse("")));
        Map<String, String> options = new TreeMap<>(current);
        if (Stream.of(EXTRA_PROPERTIES, EXTRA_OPTIONS).anyMatch(property -> Optional.empty().equals(properties.get(property)))) {
            options.keySet().removeIf(key -> !OptionTable.hasVisibleProperty(key) && !key.equals(MaterializedViewNames.OPTION));
        }
        // Another spelling of an option would override the new value, or come back after a reset
        settings.keySet().forEach(key -> OptionTable.spellings(key).forEach(options::remove));

        ColumnOptions columnNames = ColumnOptions.spelledAsIn(fields);
        settings.forEach((key, value) -> value.ifPresentOrElse(
                text -> {
                    if (!current.containsKey(key)) {
                        checkNotMisspelled(key);
                    }
                    options.put(columnNames.rewriteKey(key), OptionTable.spellValue(key, columnNames.rewriteValue(key, text)));
                },
                () -> options.keySet().removeAll(ImmutableList.of(key, columnNames.rewriteKey(key)))));
        return options;
    }

    private static Map<String, Optional<String>> settings(Map<String, Optional<Object>> properties)
    {
        Map<String, Optional<String>> settings = new HashMap<>();
        properties.forEach((property, value) -> {
            switch (property) {
                case PRIMARY_KEY, PARTITIONED_BY -> {}
                case MATERIALIZED_VIEW -> add(settings, property, MaterializedViewNames.OPTION, value.map(String.class::cast));
                case EXTRA_PROPERTIES -> value.ifPresent(map -> ((Map<?, ?>) map).forEach((key, text) -> addExtra(settings, property, key, text)));
                case EXTRA_OPTIONS -> value.ifPresent(pairs -> ((List<?>) pairs).forEach(entry -> {
                    if (!(entry instanceof List<?> pair) || pair.size() != 2) {
                        throw invalid(property, "each element must be ARRAY[key, value]");
                    }
                    addExtra(settings, property, pair.getFirst(), pair.getLast());
                }));
                default -> add(settings, property, OptionTable.BY_PROPERTY.get(property).key(), value.map(String.class::cast));
            }
        });
        return settings;
    }

    private static void addExtra(Map<String, Optional<String>> settings, String property, Object key, Object value)
    {
        if (!(key instanceof String name) || name.isBlank()) {
            throw invalid(property, "a key is empty");
        }
        if (name.equals(MaterializedViewNames.OPTION)) {
            throw invalid(property, "only CREATE MATERIALIZED VIEW sets '%s'".formatted(name));
        }
        add(settings, property, name, Optional.ofNullable((String) value));
    }

    private static void add(Map<String, Optional<String>> settings, String property, String key, Optional<String> value)
    {
        if (!settings.computeIfAbsent(key, _ -> value).equals(value)) {
            throw invalid(property, "option '%s' is given twice, with different values".formatted(key));
        }
    }

    /**
     * Paimon would store such a key and pass over it. A single word, such as 'Type', may well be a user's own key.
     */
    private static void checkNotMisspelled(String key)
    {
        String property = OptionTable.propertyName(key.strip());
        if (property.contains("_") && OptionTable.BY_PROPERTY.containsKey(property) && OptionTable.find(key).isEmpty()) {
            throw invalid(EXTRA_PROPERTIES, "Paimon spells '%s' as '%s'".formatted(key, OptionTable.BY_PROPERTY.get(property).key()));
        }
    }

    private static <T> PropertyMetadata<T> structured(String name, String description, Type type, Class<T> javaType)
    {
        return new PropertyMetadata<>(name, description, type, javaType, null, false, javaType::cast, value -> value);
    }

    private static TrinoException invalid(String property, String reason)
    {
        return new TrinoException(INVALID_TABLE_PROPERTY, "Invalid table property '%s': %s".formatted(property, reason));
    }
}
