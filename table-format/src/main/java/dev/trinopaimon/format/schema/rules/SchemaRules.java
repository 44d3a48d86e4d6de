package dev.trinopaimon.format.schema.rules;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.IcebergLimits;
import dev.trinopaimon.format.type.ColumnLimits;

import java.util.List;

/**
 * Paimon validates a table each time it opens it, so a schema that breaks one of its rules would lock Flink and Spark out.
 */
public final class SchemaRules
{
    private SchemaRules() {}

    /**
     * Describes each broken rule, naming the property or column.
     */
    public static List<String> problems(TableSchema schema)
    {
        Definition definition = new Definition(schema);
        OptionRules.check(definition);
        KeyRules.check(definition);
        MergeRules.check(definition);
        ColumnRules.check(definition);
        LargeColumnRules.check(definition);
        FileIndexRules.check(definition);
        return ImmutableList.<String>builder().addAll(ColumnLimits.exceededBy(schema.fields())).addAll(definition.problems())
                .addAll(IcebergLimits.find(schema, new TableOptions("", schema.options()).withoutInvalid()).stream().toList())
                .build();
    }
}
