package dev.trinopaimon.reader.engine;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.engine.function.RecordGroups;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import org.apache.paimon.KeyValue;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.mergetree.compact.MergeFunction;
import org.apache.paimon.table.PrimaryKeyTableUtils;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.types.RowType;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Gives the records of keys to the connector's engine and to Paimon's merge function, without files in between.
 */
final class EngineFixture
{
    private final Table table;
    private final RowType rowType;
    private final Supplier<MergeFunction<KeyValue>> paimonFunction;

    EngineFixture(OracleTable oracle)
    {
        this.table = oracle.open();
        this.rowType = oracle.paimon().rowType();
        this.paimonFunction = Suppliers.memoize(() -> PrimaryKeyTableUtils.createMergeFunctionFactory(oracle.paimon().schema()).create());
    }

    Table table()
    {
        return table;
    }

    Optional<OracleTable.Change> mergeInPaimon(List<OracleTable.Change> records)
    {
        MergeFunction<KeyValue> function = paimonFunction.get();
        function.reset();
        for (int index = 0; index < records.size(); index++) {
            function.add(new KeyValue().replace(GenericRow.of(), index, records.get(index).kind(), PaimonValues.toPaimonRow(rowType, records.get(index).row())));
        }
        return Optional.ofNullable(function.getResult()).map(result -> new OracleTable.Change(result.valueKind(), PaimonValues.toJavaRow(rowType, result.value())));
    }

    List<Optional<OracleTable.Change>> merge(List<List<OracleTable.Change>> keys)
    {
        return merge(keys, table.schema().fields());
    }

    /**
     * The results hold the wanted columns only.
     */
    List<Optional<OracleTable.Change>> merge(List<List<OracleTable.Change>> keys, List<DataField> wanted)
    {
        List<DataField> channels = ImmutableList.<DataField>builder().addAll(wanted).addAll(MergeEngines.requiredFields(table.semantics(), wanted)).build();
        List<Integer> indexes = channels.stream().map(table.schema().fields()::indexOf).toList();
        List<OracleTable.Change> records = keys.stream().flatMap(List::stream).toList();
        Page values = BlockValues.toPage(StorageTypes.of(channels), records.stream().map(change -> indexes.stream().map(change.row()::get).toList()).toList());
        byte[] kinds = new byte[records.size()];
        IntStream.range(0, kinds.length).forEach(position -> kinds[position] = records.get(position).kind().toByteValue());
        RecordPage page = new RecordPage(SourcePage.create(values.appendColumn(new ByteArrayBlock(kinds.length, Optional.empty(), kinds))), RecordPage.Origin.BUFFER);
        int[] offsets = new int[keys.size() + 1];
        IntStream.range(0, keys.size()).forEach(key -> offsets[key + 1] = offsets[key] + keys.get(key).size());

        MergeEngine engine = MergeEngines.create(table.semantics(), channels);
        Supplier<FoldedRecords> folded = Suppliers.memoize(() -> engine.fold(new RecordGroups(keys.size(), offsets, kinds, channel -> valueBlock(values.getBlock(channel)))));
        Supplier<List<List<Object>>> foldedRows = Suppliers.memoize(() -> toRows(wanted, folded.get()));

        List<Optional<OracleTable.Change>> results = new ArrayList<>();
        for (int key = 0; key < keys.size(); key++) {
            KeyRecords keyRecords = new KeyRecords();
            IntStream.range(offsets[key], offsets[key + 1]).forEach(position -> keyRecords.add(0, page, position));
            int choice = engine.choose(keyRecords);
            results.add(switch (choice) {
                case MergeEngine.NONE -> Optional.empty();
                case MergeEngine.FOLD -> Optional.of(new OracleTable.Change(RowKind.fromByteValue(folded.get().kinds()[key]), foldedRows.get().get(key)));
                default -> {
                    OracleTable.Change chosen = keys.get(key).get(choice);
                    yield Optional.of(new OracleTable.Change(chosen.kind(), indexes.stream().limit(wanted.size()).map(chosen.row()::get).toList()));
                }
            });
        }
        return results;
    }

    private static List<List<Object>> toRows(List<DataField> columns, FoldedRecords folded)
    {
        // A sum can outgrow its precision, and must not be rounded to it
        List<Type> types = StorageTypes.of(columns);
        List<Block> blocks = IntStream.range(0, types.size()).mapToObj(folded.columns()).toList();
        return IntStream.range(0, folded.kinds().length)
                .mapToObj(key -> IntStream.range(0, types.size())
                        .mapToObj(channel -> types.get(channel) instanceof DecimalType decimal && decimal.isShort() && !blocks.get(channel).isNull(key)
                                ? BigDecimal.valueOf(decimal.getLong(blocks.get(channel), key), decimal.getScale())
                                : BlockValues.toJava(types.get(channel), blocks.get(channel), key))
                        .toList())
                .toList();
    }

    /**
     * Returns the values as a region of a larger block, so that an engine has to respect offsets.
     */
    private static ValueBlock valueBlock(Block block)
    {
        int[] positions = IntStream.concat(IntStream.of(0), IntStream.range(0, block.getPositionCount())).map(block::getUnderlyingValuePosition).toArray();
        return block.getUnderlyingValueBlock().copyPositions(positions, 0, positions.length).getRegion(1, block.getPositionCount());
    }
}
