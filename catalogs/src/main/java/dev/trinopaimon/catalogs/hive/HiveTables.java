package dev.trinopaimon.catalogs.hive;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.filesystem.Location;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.lang.Math.toIntExact;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/**
 * The form in which Paimon enters a table in a Hive metastore.
 */
final class HiveTables
{
    static final String LOCATION_PARAMETER = "paimon_location";
    static final String VIEW_TYPE = "VIRTUAL_VIEW";

    private static final String EXTERNAL_TYPE = "EXTERNAL_TABLE";
    private static final String PURGE = "external.table.purge";
    private static final String INPUT_FORMAT = "org.apache.paimon.hive.mapred.PaimonInputFormat";
    private static final String OUTPUT_FORMAT = "org.apache.paimon.hive.mapred.PaimonOutputFormat";
    private static final String COMMENT = "comment";
    // An option of this name must not change what the metastore takes the table for
    private static final Set<String> RESERVED_PARAMETERS = ImmutableSet.of(LOCATION_PARAMETER, "external", "table_type", "storage_handler", "transactional");
    private static final int MAX_COMMENT_LENGTH = 255;

    private HiveTables() {}

    static boolean isPaimon(Table entry)
    {
        return entry.isSetSd() && INPUT_FORMAT.equals(entry.getSd().getInputFormat()) && OUTPUT_FORMAT.equals(entry.getSd().getOutputFormat());
    }

    static String location(Table entry)
    {
        return parameter(entry, LOCATION_PARAMETER).orElse(Strings.nullToEmpty(entry.getSd().getLocation()));
    }

    /**
     * When the metastore moves a table's directory, it leaves the parameter behind. Without one, readers follow the move.
     * A directory that only the parameter names stays where it is.
     */
    static Table preparedForRename(Table entry)
    {
        String owner = "table %s.%s".formatted(entry.getDbName(), entry.getTableName());
        parameter(entry, LOCATION_PARAMETER).ifPresent(location -> {
            if (entry.getSd().isSetLocation() && MetastoreValues.location(owner, location).equals(MetastoreValues.location(owner, entry.getSd().getLocation()))) {
                entry.getParameters().remove(LOCATION_PARAMETER);
            }
            else if (ownsFiles(entry)) {
                markDisplaced(entry);
            }
        });
        return entry;
    }

    /**
     * Hive 4 turns managed tables into external ones that it purges.
     */
    static boolean ownsFiles(Table entry)
    {
        return !EXTERNAL_TYPE.equals(entry.getTableType()) || parameter(entry, PURGE).filter("true"::equalsIgnoreCase).isPresent();
    }

    static Optional<String> parameter(Table entry, String key)
    {
        return Optional.ofNullable(entry.getParameters()).map(parameters -> parameters.get(key));
    }

    static Table newEntry(TableName name, String type)
    {
        StorageDescriptor storage = new StorageDescriptor().setSerdeInfo(new SerDeInfo().setParameters(new HashMap<>()));
        return new Table()
                .setDbName(name.database())
                .setTableName(name.table())
                .setTableType(type)
                .setOwner(System.getProperty("user.name"))
                .setCreateTime(toIntExact(Instant.now().getEpochSecond()))
                .setSd(storage)
                .setPartitionKeys(new ArrayList<>())
                .setParameters(new HashMap<>());
    }

    /**
     * @param locationInParameters for a metastore that cannot reach the store itself
     */
    static Table newTable(TableName name, Location location, boolean locationInParameters, boolean external)
    {
        Table entry = newEntry(name, "MANAGED_TABLE");
        entry.getSd().setInputFormat(INPUT_FORMAT).setOutputFormat(OUTPUT_FORMAT).getSerdeInfo().setSerializationLib("org.apache.paimon.hive.PaimonSerDe");
        entry.putToParameters("table_type", "PAIMON");
        entry.putToParameters("storage_handler", "org.apache.paimon.hive.PaimonStorageHandler");
        if (locationInParameters) {
            entry.putToParameters(LOCATION_PARAMETER, location.toString());
        }
        else {
            entry.getSd().setLocation(location.toString());
        }
        if (external) {
            entry.setTableType(EXTERNAL_TYPE).putToParameters("EXTERNAL", "TRUE");
        }
        else if (!location.fileName().equals(name.table())) {
            markDisplaced(entry);
        }
        return entry;
    }

    /**
     * @param partitioned whether the metastore lists the partitions; otherwise their columns are plain ones
     */
    static Table describe(Table entry, TableSchema schema, boolean partitioned, Optional<TableSchema> previous)
    {
        previous.ifPresent(old -> entry.getParameters().keySet().removeAll(parameters(old).keySet()));
        // Never the other way, because the files may be shared by then
        if (Boolean.parseBoolean(schema.options().getOrDefault("external", schema.options().get("EXTERNAL")))) {
            markExternal(entry);
            entry.getParameters().remove(PURGE);
        }
        entry.getParameters().putAll(parameters(schema));
        List<DataField> partitionFields = partitioned ? schema.partitionFields() : ImmutableList.of();
        // An unpartitioned table keeps the column that metastore.tag-to-partition gave it
        if (partitioned || !schema.options().containsKey(RefusedOptions.TAG_TO_PARTITION.key())) {
            entry.setPartitionKeys(columns(partitionFields));
        }
        entry.getSd().setCols(columns(schema.fields().stream().filter(field -> !partitionFields.contains(field)).collect(toImmutableList())));
        return entry;
    }

    /**
     * When Paimon drops a managed table, it deletes the directory of the table's name, which may be another table's.
     * It spares the files of an external one, and we still delete them.
     */
    private static void markDisplaced(Table entry)
    {
        markExternal(entry);
        entry.putToParameters(PURGE, "true");
    }

    private static void markExternal(Table entry)
    {
        entry.setTableType(EXTERNAL_TYPE).putToParameters("EXTERNAL", "TRUE");
    }

    private static Map<String, String> parameters(TableSchema schema)
    {
        Map<String, String> parameters = MetastoreValues.properties(schema);
        parameters.keySet().removeIf(key -> RESERVED_PARAMETERS.contains(key.toLowerCase(ENGLISH)));
        schema.comment().ifPresent(comment -> parameters.put(COMMENT, comment));
        return parameters;
    }

    static List<FieldSchema> columns(List<DataField> fields)
    {
        return fields.stream().map(field -> {
            FieldSchema column = new FieldSchema().setName(field.name()).setType(typeName(field.type()));
            field.description().ifPresent(comment -> column.setComment(Ascii.truncate(CharMatcher.anyOf("\r\n").replaceFrom(comment, ' '), MAX_COMMENT_LENGTH, "...")));
            return column;
        }).collect(toImmutableList());
    }

    private static String typeName(DataType type)
    {
        return switch (type) {
            case ScalarType scalar -> scalarName(scalar);
            case ArrayDataType array -> "array<%s>".formatted(typeName(array.element()));
            case MultisetDataType multiset -> "map<%s,int>".formatted(typeName(multiset.element()));
            case MapDataType map -> "map<%s,%s>".formatted(typeName(map.key()), typeName(map.value()));
            case RowDataType row -> row.fields().stream().map(field -> field.name() + ":" + typeName(field.type())).collect(joining(",", "struct<", ">"));
            case VariantDataType variant -> typeName(variant.asRow());
            case BlobDataType _, OpaqueType _ -> "binary";
        };
    }

    private static String scalarName(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE -> type.kind().name().toLowerCase(ENGLISH);
            case DECIMAL -> "decimal(%s,%s)".formatted(type.precision(), type.scale());
            case CHAR -> type.precision() <= 255 ? "char(%s)".formatted(type.precision()) : "string";
            case VARCHAR -> type.precision() <= 65535 ? "varchar(%s)".formatted(type.precision()) : "string";
            case BINARY, VARBINARY -> "binary";
            case TIME -> "string";
            // Hive 2 has no zoned timestamp
            case TIMESTAMP, TIMESTAMP_LTZ -> "timestamp";
        };
    }
}
