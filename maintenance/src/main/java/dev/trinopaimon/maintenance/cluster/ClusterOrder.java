package dev.trinopaimon.maintenance.cluster;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ClusteringStrategy;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The order into which rows are brought.
 *
 * @param strategy never {@code AUTO}
 */
public record ClusterOrder(List<Integer> fieldIds, ClusteringStrategy strategy)
{
    private static final int MAX_AUTO_ZORDER_COLUMNS = 4;

    public ClusterOrder
    {
        fieldIds = ImmutableList.copyOf(fieldIds);
        checkArgument(!fieldIds.isEmpty() && strategy != ClusteringStrategy.AUTO, "the order is incomplete");
    }

    /**
     * @throws IllegalArgumentException if rows cannot be ordered by these columns
     */
    public static ClusterOrder of(TableSchema schema, List<String> columns, ClusteringStrategy strategy)
    {
        checkArgument(!columns.isEmpty(), "it names no column");
        List<Integer> ids = new ArrayList<>();
        for (String column : columns) {
            DataField field = schema.findField(column)
                    .or(() -> CatalogNames.findOnly("Column", column, schema.fields(), DataField::name))
                    .orElseThrow(() -> new IllegalArgumentException("there is no column '%s'".formatted(column)));
            checkArgument(field.type() instanceof ScalarType, "column '%s' has type %s, which has no order", column, field.type());
            checkArgument(!ids.contains(field.id()), "it names column '%s' twice", column);
            ids.add(field.id());
        }
        // Through one dimension, every curve is a straight line
        if (ids.size() == 1) {
            return new ClusterOrder(ids, ClusteringStrategy.ORDER);
        }
        checkArgument(strategy == ClusteringStrategy.ORDER || ids.size() <= Curves.MAX_BITS, "a curve takes at most %s columns", Curves.MAX_BITS);
        ClusteringStrategy automatic = ids.size() <= MAX_AUTO_ZORDER_COLUMNS ? ClusteringStrategy.ZORDER : ClusteringStrategy.HILBERT;
        return new ClusterOrder(ids, strategy == ClusteringStrategy.AUTO ? automatic : strategy);
    }

    /**
     * Whether the options of a schema ask for this order.
     */
    public boolean isDeclaredBy(TableSemantics table, TableSchema schema)
    {
        TableOptions options = table.under(schema).options();
        try {
            return equals(of(schema, options.get(FileOptions.CLUSTERING_COLUMNS), options.get(FileOptions.CLUSTERING_STRATEGY)));
        }
        catch (IllegalArgumentException | TrinoException _) {
            return false;
        }
    }

    List<DataField> fields(TableSemantics table)
    {
        return fieldIds.stream().map(id -> table.schema().findField(id).orElseThrow()).collect(toImmutableList());
    }
}
