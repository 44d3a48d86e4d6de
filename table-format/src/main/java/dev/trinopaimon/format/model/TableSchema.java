package dev.trinopaimon.format.model;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.type.DataField;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

/**
 * One {@code schema/schema-N} file. Options include the defaults that older schema versions imply.
 *
 * @param replacement whether this schema waits for a snapshot before it takes effect; see {@code SchemaStore.inEffect}
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/schema/">Paimon's specification</a>
 */
public record TableSchema(
        int version,
        long id,
        List<DataField> fields,
        int highestFieldId,
        List<String> partitionKeys,
        List<String> primaryKeys,
        Map<String, String> options,
        Optional<String> comment,
        long timeMillis,
        boolean replacement)
{
    public static final int CURRENT_VERSION = 3;

    public TableSchema
    {
        fields = ImmutableList.copyOf(fields);
        partitionKeys = ImmutableList.copyOf(partitionKeys);
        primaryKeys = ImmutableList.copyOf(primaryKeys);
        options = ImmutableMap.copyOf(options);
        requireNonNull(comment, "comment is null");
        Set<String> names = fields.stream().map(DataField::name).collect(toImmutableSet());
        checkArgument(names.containsAll(partitionKeys), "partition keys %s are not all columns", partitionKeys);
        checkArgument(names.containsAll(primaryKeys), "primary keys %s are not all columns", primaryKeys);
    }

    public TableSchema(
            int version,
            long id,
            List<DataField> fields,
            int highestFieldId,
            List<String> partitionKeys,
            List<String> primaryKeys,
            Map<String, String> options,
            Optional<String> comment,
            long timeMillis)
    {
        this(version, id, fields, highestFieldId, partitionKeys, primaryKeys, options, comment, timeMillis, false);
    }

    public TableSchema withOptions(Map<String, String> options)
    {
        return new TableSchema(version, id, fields, highestFieldId, partitionKeys, primaryKeys, options, comment, timeMillis, replacement);
    }

    /**
     * The same definition under another id.
     */
    public TableSchema renumbered(long id, List<DataField> fields, int highestFieldId)
    {
        return new TableSchema(version, id, fields, highestFieldId, partitionKeys, primaryKeys, options, comment, timeMillis, replacement);
    }

    /**
     * The same table with other columns, and no keys.
     */
    public TableSchema withOnly(List<DataField> columns)
    {
        return new TableSchema(version, id, columns, columns.getLast().id(), ImmutableList.of(), ImmutableList.of(), options, comment, timeMillis, replacement);
    }

    public TableSchema asReplacement()
    {
        return new TableSchema(version, id, fields, highestFieldId, partitionKeys, primaryKeys, options, comment, timeMillis, true);
    }

    /**
     * False if all columns were exchanged between the two schemas, so that the files of one hold nothing of the other.
     */
    public boolean sharesColumns(TableSchema other)
    {
        return fields.stream().anyMatch(field -> other.findField(field.id()).isPresent());
    }

    public boolean hasPrimaryKey()
    {
        return !primaryKeys.isEmpty();
    }

    public Optional<DataField> findField(String name)
    {
        return fields.stream().filter(field -> field.name().equals(name)).findFirst();
    }

    public Optional<DataField> findField(int id)
    {
        return fields.stream().filter(field -> field.id() == id).findFirst();
    }

    public List<DataField> fieldsNamed(List<String> names)
    {
        return names.stream()
                .map(name -> findField(name).orElseThrow(() -> new IllegalArgumentException("there is no column '%s'".formatted(name))))
                .collect(toImmutableList());
    }

    public List<DataField> partitionFields()
    {
        return fieldsNamed(partitionKeys);
    }

    /**
     * The key by which files are sorted: the primary key without partition columns.
     */
    public List<DataField> keyFields()
    {
        return fieldsNamed(primaryKeys.stream().filter(name -> !partitionKeys.contains(name)).collect(toImmutableList()));
    }
}
