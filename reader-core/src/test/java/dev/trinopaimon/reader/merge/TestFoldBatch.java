package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.connector.SourcePage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Folding the codes of dictionaries must give what folding their strings gives.
 */
final class TestFoldBatch
{
    private static final int KEYS = 60;

    @TempDir
    private Path warehouse;

    @Test
    void testDictionariesFoldAsTheirValues()
    {
        List<List<String>> definitions = List.of(
                List.of("merge-engine=aggregation", "fields.b.aggregate-function=last_value", "fields.c.aggregate-function=max", "fields.c.ignore-retract=true"),
                List.of("merge-engine=aggregation", "aggregation.remove-record-on-delete=true"),
                List.of("merge-engine=partial-update", "partial-update.remove-record-on-delete=true"),
                List.of("merge-engine=partial-update", "fields.b.sequence-group=c"));
        for (int definition = 0; definition < definitions.size(); definition++) {
            String[] options = Stream.concat(Stream.of("primary-key=k", "bucket=1"), definitions.get(definition).stream()).toArray(String[]::new);
            Table table = new PaimonOracle(warehouse).createTable("t" + definition, "a STRING, b STRING, c STRING, k INT", options).open();
            MergeLayout layout = new Merger(table.files(), table.schema().fields()).layout();
            for (int seed = 0; seed < 30; seed++) {
                RecordPage coded = fold(layout, seed, block -> block);
                RecordPage plain = fold(layout, seed, Blocks::flatten);
                assertThat(coded.block(0)).isInstanceOf(DictionaryBlock.class);
                assertThat(plain.block(0)).isInstanceOf(ValueBlock.class);
                assertThat(strings(coded)).as("seed %s of %s", seed, definitions.get(definition)).isEqualTo(strings(plain));
            }
        }
    }

    private static RecordPage fold(MergeLayout layout, int seed, UnaryOperator<Block> encoding)
    {
        Random random = new Random(seed);
        List<RecordPage> runs = new ArrayList<>();
        for (int run = 0; run < 4; run++) {
            byte[] kinds = new byte[KEYS];
            IntStream.range(0, KEYS).forEach(key -> kinds[key] = seed % 2 == 0 && random.nextInt(5) == 0 ? RowKind.DELETE : RowKind.INSERT);
            Block unused = RunLengthEncodedBlock.create(BIGINT, 0L, KEYS);
            Page page = new Page(encoding.apply(randomStrings(random)), encoding.apply(randomStrings(random)), encoding.apply(randomStrings(random)), unused, unused, new ByteArrayBlock(KEYS, Optional.empty(), kinds));
            runs.add(new RecordPage(SourcePage.create(page), RecordPage.Origin.BUFFER));
        }
        FoldBatch batch = new FoldBatch(StorageTypes.of(layout.channels()));
        for (int key = 0; key < KEYS; key++) {
            KeyRecords records = new KeyRecords();
            for (int run = random.nextInt(3); run < runs.size(); run++) {
                records.add(run, runs.get(run), key);
            }
            batch.add(records);
        }
        return batch.fold(layout.newEngine());
    }

    private static Block randomStrings(Random random)
    {
        int count = random.nextInt(1, 6);
        BlockBuilder entries = VARCHAR.createBlockBuilder(null, count);
        for (int entry = 0; entry < count; entry++) {
            writeNativeValue(VARCHAR, entries, random.nextInt(3) == 0 ? null : utf8Slice("s" + random.nextInt(1000)));
        }
        return count == 1 ? RunLengthEncodedBlock.create(entries.build(), KEYS) : DictionaryBlock.create(KEYS, entries.build(), random.ints(KEYS, 0, count).toArray());
    }

    private static List<List<Object>> strings(RecordPage page)
    {
        return BlockValues.toRows(List.of(VARCHAR, VARCHAR, VARCHAR), new Page(page.block(0), page.block(1), page.block(2)));
    }
}
