package dev.trinopaimon.product.differential;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.reader.engine.RandomColumn;
import org.apache.paimon.casting.CastExecutors;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeCasts;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Adds, drops, re-adds, renames, moves and retypes the columns of a {@link RandomTable}, and the fields nested in them.
 */
public final class RandomSchemaChanges
{
    private final Choices choose;
    private final RandomTable definition;
    private final OracleTable oracle;
    private final Consumer<String> log;
    private final List<String> freedNames = new ArrayList<>();
    private final ListMultimap<Integer, DataType> formerTypes = ArrayListMultimap.create();
    private boolean decimalsMayOverflow;

    /**
     * @param fieldId that of the innermost field on the path
     */
    private record Node(List<String> path, int fieldId, DataType type)
    {
        Node child(String name, int id, DataType childType)
        {
            return new Node(ImmutableList.<String>builder().addAll(path).add(name).build(), id, childType);
        }

        String[] names(String... further)
        {
            return Stream.concat(path.stream(), Stream.of(further)).toArray(String[]::new);
        }
    }

    public RandomSchemaChanges(Choices choose, RandomTable definition, OracleTable oracle, Consumer<String> log)
    {
        this.choose = choose;
        this.definition = definition;
        this.oracle = oracle;
        this.log = log;
    }

    /**
     * Paimon reads a decimal that no longer fits as null, but its file writers fail on that null.
     */
    public void allowDecimalOverflow()
    {
        decimalsMayOverflow = true;
    }

    public void applyNext()
    {
        TableSchema schema = oracle.paimon().schema();
        DataField column = choose.of(schema.fields());
        List<DataField> free = schema.fields().stream().filter(field -> !isKey(schema, field) && !isInOptions(schema, field)).toList();
        List<Node> nodes = free.stream().flatMap(field -> descend(new Node(ImmutableList.of(field.name()), field.id(), field.type()))).toList();
        switch (choose.between(0, 8)) {
            case 0 -> add();
            case 1 -> choose.some(free.size() > 1 ? free : ImmutableList.<DataField>of(), 1).forEach(this::drop);
            case 2 -> rename(schema, column);
            case 3 -> move(schema, column);
            case 4 -> widen(schema, column);
            case 5, 6 -> choose.some(nodes.stream().filter(node -> SqlValues.hasLiteral(node.type()) && !node.type().is(DataTypeRoot.BLOB) && node.type().isNullable()).toList(), 1).forEach(this::retype);
            default -> choose.some(nodes.stream().filter(node -> node.type() instanceof RowType).toList(), 1).forEach(this::changeFields);
        }
    }

    private void add()
    {
        String name = nextName();
        DataType type = definition.types().any();
        alter("add %s %s".formatted(name, type), SchemaChange.addColumn(name, type));
        definition.put(definition.plainColumn(name, type));
    }

    private void drop(DataField column)
    {
        alter("drop " + column.name(), SchemaChange.dropColumn(column.name()));
        freedNames.add(column.name());
        if (choose.oneIn(2)) {
            add();
        }
    }

    private void rename(TableSchema schema, DataField column)
    {
        // Paimon renames no partition column or blob, and leaves some parameters of functions under the old name
        String function = schema.options().getOrDefault("fields.%s.aggregate-function".formatted(column.name()), "");
        if (schema.partitionKeys().contains(column.name()) || column.type().is(DataTypeRoot.BLOB) || schema.options().getOrDefault("partial-update.remove-record-on-sequence-group", "").contains(column.name())
                || function.startsWith("nested_") || function.equals("merge_map_with_keytime")) {
            return;
        }
        String name = nextName();
        alter("rename %s to %s".formatted(column.name(), name), SchemaChange.renameColumn(column.name(), name));
        RandomColumn old = definition.column(column.name());
        definition.put(new RandomColumn(name, old.type(), old.values(), old.unordered()));
        freedNames.add(column.name());
    }

    private void move(TableSchema schema, DataField column)
    {
        if (!column.equals(schema.fields().getFirst())) {
            alter("move %s first".formatted(column.name()), SchemaChange.updateColumnPosition(SchemaChange.Move.first(column.name())));
        }
    }

    /**
     * The one change of type under which a column's values still suit its function or sequence group.
     */
    private void widen(TableSchema schema, DataField column)
    {
        if (!isKey(schema, column) && isInOptions(schema, column) && column.type().isAnyOf(DataTypeRoot.TINYINT, DataTypeRoot.SMALLINT, DataTypeRoot.INTEGER)) {
            alter("widen " + column.name(), SchemaChange.updateColumnType(column.name(), DataTypes.BIGINT(), true));
        }
    }

    private void retype(Node node)
    {
        formerTypes.put(node.fieldId(), node.type());
        List<DataType> targets = definition.files().scalarTypes().stream()
                .filter(target -> !target.equals(node.type()) && formerTypes.get(node.fieldId()).stream().allMatch(source -> castsEveryValue(source, target)))
                .toList();
        // Changes within a family are the ones that statistics and indexes may survive
        List<DataType> related = targets.stream().filter(target -> Stream.of(DataTypeFamily.NUMERIC, DataTypeFamily.DATETIME).anyMatch(family -> target.is(family) && node.type().is(family))).toList();
        for (DataType target : choose.some(related.isEmpty() || choose.oneIn(3) ? targets : related, 1)) {
            alterWithin(node, "retype %s from %s to %s".formatted(node.path(), node.type(), target), SchemaChange.updateColumnType(node.names(), target, true));
        }
    }

    private void changeFields(Node row)
    {
        List<DataField> fields = ((RowType) row.type()).getFields();
        String field = choose.of(fields).name();
        if (choose.oneIn(3)) {
            String name = definition.names().next();
            alterWithin(row, "rename %s in %s to %s".formatted(field, row.path(), name), SchemaChange.renameColumn(row.names(field), name));
            return;
        }
        boolean drop = fields.size() > 1 && choose.oneIn(2);
        if (drop) {
            alterWithin(row, "drop %s in %s".formatted(field, row.path()), SchemaChange.dropColumn(row.names(field)));
        }
        if (!drop || choose.oneIn(2)) {
            String name = drop ? field : definition.names().next();
            DataType type = definition.types().any();
            alterWithin(row, "add %s %s in %s".formatted(name, type, row.path()), SchemaChange.addColumn(row.names(name), type, null, null));
        }
    }

    private void alterWithin(Node node, String description, SchemaChange change)
    {
        alter(description, change);
        String column = node.path().getFirst();
        definition.put(definition.plainColumn(column, oracle.paimon().rowType().getField(column).type()));
    }

    private void alter(String description, SchemaChange change)
    {
        log.accept(description);
        oracle.alter(change);
    }

    private String nextName()
    {
        return freedNames.isEmpty() ? definition.names().next() : freedNames.removeLast();
    }

    private boolean castsEveryValue(DataType source, DataType target)
    {
        boolean toText = target.is(DataTypeFamily.CHARACTER_STRING);
        boolean toBytes = target.is(DataTypeFamily.BINARY_STRING);
        // Random text parses as nothing else, random bytes are not text, NaN is no decimal, and most numbers are no date
        boolean partial = (source.is(DataTypeFamily.CHARACTER_STRING) && !toText && !toBytes)
                || (source.is(DataTypeFamily.BINARY_STRING) && toText)
                || (source.is(DataTypeFamily.APPROXIMATE_NUMERIC) && target.is(DataTypeRoot.DECIMAL))
                || (source.is(DataTypeFamily.NUMERIC) && target.is(DataTypeFamily.DATETIME));
        boolean overflows = target instanceof DecimalType && source.is(DataTypeFamily.EXACT_NUMERIC) && integerDigits(source) > integerDigits(target);
        return !partial && (decimalsMayOverflow || !overflows) && DataTypeCasts.supportsCast(source, target, true) && CastExecutors.resolve(source, target) != null;
    }

    private static int integerDigits(DataType number)
    {
        return number instanceof DecimalType decimal ? decimal.getPrecision() - decimal.getScale() : Long.toString(Long.MAX_VALUE >> (Long.SIZE - number.defaultSize() * Byte.SIZE)).length();
    }

    private static Stream<Node> descend(Node node)
    {
        Stream<Node> children = switch (node.type()) {
            case RowType row -> row.getFields().stream().map(field -> node.child(field.name(), field.id(), field.type()));
            case ArrayType array -> Stream.of(node.child("element", node.fieldId(), array.getElementType()));
            case MapType map -> Stream.of(node.child("value", node.fieldId(), map.getValueType()));
            default -> Stream.empty();
        };
        return Stream.concat(Stream.of(node), children.flatMap(RandomSchemaChanges::descend));
    }

    private static boolean isKey(TableSchema schema, DataField column)
    {
        return schema.primaryKeys().contains(column.name()) || schema.partitionKeys().contains(column.name()) || schema.bucketKeys().contains(column.name());
    }

    private static boolean isInOptions(TableSchema schema, DataField column)
    {
        return schema.options().toString().contains(column.name());
    }
}
