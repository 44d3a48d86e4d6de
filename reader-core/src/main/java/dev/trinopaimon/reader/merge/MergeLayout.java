package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.engine.MergeEngine;
import dev.trinopaimon.reader.engine.MergeEngines;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;

/**
 * The channels of a merge: the wanted fields first, then whatever else merging needs, then sequence number and row kind.
 */
public final class MergeLayout
{
    private final TableFiles table;
    private final List<DataField> wanted;
    private final List<DataField> fields;
    private final Function<List<DataField>, MergeEngine> engines;

    /**
     * @param engines makes an engine for the given channels
     */
    MergeLayout(TableFiles table, List<DataField> wanted, Function<List<DataField>, MergeEngine> engines)
    {
        this.engines = requireNonNull(engines, "engines is null");
        this.table = requireNonNull(table, "table is null");
        this.wanted = ImmutableList.copyOf(wanted);
        Map<Integer, DataField> fields = new LinkedHashMap<>();
        Stream.of(wanted, table.schema().keyFields(), table.semantics().fieldsListedIn(CoreOptions.SEQUENCE_FIELD), MergeEngines.requiredFields(table.semantics(), wanted))
                .flatMap(List::stream)
                .forEach(field -> fields.putIfAbsent(field.id(), field));
        this.fields = ImmutableList.copyOf(fields.values());
    }

    public TableFiles table()
    {
        return table;
    }

    public List<DataField> wanted()
    {
        return wanted;
    }

    /**
     * All channels but the last two.
     */
    public List<DataField> fields()
    {
        return fields;
    }

    public List<DataField> channels()
    {
        return ImmutableList.<DataField>builder().addAll(fields).add(SystemFields.SEQUENCE_NUMBER, SystemFields.VALUE_KIND).build();
    }

    MergeEngine newEngine()
    {
        return engines.apply(fields);
    }

    public int[] channelsOf(List<DataField> subset)
    {
        List<Integer> ids = Lists.transform(fields, DataField::id);
        return subset.stream().mapToInt(field -> ids.indexOf(field.id())).toArray();
    }
}
