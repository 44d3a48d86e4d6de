package dev.trinopaimon.writer.route;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.RowBuffer;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.writer.buffer.SpillFile;
import dev.trinopaimon.writer.check.WriteErrors;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.bytes.ByteArrayList;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenCustomHashMap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

import static java.util.Objects.requireNonNull;

/**
 * Keeps each key of a cross-partition table in one partition. It must see all rows of the statement.
 * <p>
 * The rows are held back until the end, so that only their own keys need to be looked up in the table. Those of a large
 * statement spill to disk in groups, by the hash of their key. They are then dealt out in passes, each with as many groups
 * as fit in memory and one scan of the table's keys.
 */
public final class CrossPartitionAssigner
        implements BucketAssigner
{
    private static final long MAX_HELD_BYTES = 32 << 20;
    private static final int GROUPS = 128;
    private static final int PASSES_PER_NODE = 4;

    // What a row-level statement has done to a key
    private static final int REMOVED = 1;
    private static final int ADDED = 2;
    private static final int IN_OTHER_PARTITION = 4;

    private final TableFiles table;
    private final boolean rowLevel;
    private final MergeEngineType engine;
    private final KeyDirectory directory;
    private final int[] keyChannels;
    private final int[] partitionChannels;
    private final PartitionIds partitionIds;
    private final RowBuffer held;
    private final Object2IntMap<byte[]> changedKeys = new Object2IntOpenCustomHashMap<>(ByteArrays.HASH_STRATEGY);
    private final Int2ObjectMap<Batch> batches = new Int2ObjectOpenHashMap<>();
    private final SpillFile spillFile;
    private final ListMultimap<Integer, SpillFile.Run> spilled = ArrayListMultimap.create();
    private final long[] spilledRows = new long[GROUPS];
    private long rowCount;
    private long keyBytes;

    private record Batch(IntArrayList positions, ByteArrayList kinds) {}

    /**
     * @param rowLevel whether the changes have the exact meaning of UPDATE, DELETE and MERGE rather than that of INSERT
     */
    public CrossPartitionAssigner(BaseFiles base, boolean rowLevel, SpillFile spillFile)
    {
        this.spillFile = requireNonNull(spillFile, "spillFile is null");
        this.table = base.table().files();
        this.rowLevel = rowLevel;
        this.engine = table.semantics().engine();
        this.directory = new KeyDirectory(base);
        List<DataField> fields = table.schema().fields();
        this.keyChannels = Pages.channels(fields, directory.keyFields());
        this.partitionChannels = Pages.channels(fields, table.schema().partitionFields());
        this.partitionIds = new PartitionIds(table.semantics());
        this.held = new RowBuffer(ImmutableList.<Type>builder().addAll(StorageTypes.of(fields)).add(TinyintType.TINYINT).build());
    }

    @Override
    public void assign(Page changes, BiConsumer<BucketId, Page> buckets)
    {
        held.append(changes);
        rowCount += changes.getPositionCount();
        keyBytes += changes.getColumns(keyChannels).getSizeInBytes();
        if (held.retainedBytes() > MAX_HELD_BYTES) {
            releaseBuffer();
        }
    }

    @Override
    public void finish(BiConsumer<BucketId, Page> buckets)
    {
        if (rowCount == 0) {
            return;
        }
        long passRows = Math.max(1, table.memory().limit() / PASSES_PER_NODE / bytesPerRow());
        if (spilled.isEmpty() && rowCount <= passRows) {
            Page changes = held.take();
            pass(rowCount, pages -> Pages.drain(Pages.split(changes), pages), buckets);
            return;
        }
        releaseBuffer();
        int group = 0;
        while (group < GROUPS) {
            List<SpillFile.Run> runs = new ArrayList<>();
            long rows = 0;
            for (; group < GROUPS && (rows == 0 || rows + spilledRows[group] <= passRows); group++) {
                runs.addAll(spilled.get(group));
                rows += spilledRows[group];
            }
            // A single group may be larger only because its keys repeat
            pass(Math.min(rows, passRows), pages -> runs.forEach(run -> Pages.drain(spillFile.read(run), pages)), buckets);
        }
    }

    @Override
    public long bufferedBytes()
    {
        return held.retainedBytes();
    }

    @Override
    public void releaseBuffer()
    {
        if (held.isEmpty()) {
            return;
        }
        Page changes = held.take();
        Page keys = changes.getColumns(keyChannels);
        Int2ObjectMap<IntArrayList> groups = new Int2ObjectOpenHashMap<>();
        for (int position = 0; position < keys.getPositionCount(); position++) {
            groups.computeIfAbsent(Math.floorMod(directory.hash(keys, position), GROUPS), _ -> new IntArrayList()).add(position);
        }
        groups.forEach((group, positions) -> {
            spilled.put(group, spillFile.write(Pages.split(Pages.select(changes, positions))));
            spilledRows[group] += positions.size();
        });
    }

    /**
     * Deals out all changes of some keys.
     *
     * @param changes gives the same pages each time that it is called
     */
    private void pass(long expectedRows, Consumer<Consumer<Page>> changes, BiConsumer<BucketId, Page> buckets)
    {
        long expectedBytes = expectedRows * bytesPerRow();
        try (NodeMemory.Reservation memory = table.memory().forStep("the keys that may move between the partitions of table " + table.name())) {
            memory.setBytes(expectedBytes);
            directory.load(keys -> changes.accept(page -> keys.accept(page.getColumns(keyChannels))));
            changes.accept(page -> {
                deal(page, buckets);
                memory.setBytes(Math.max(expectedBytes, directory.retainedBytes() + changedKeys.size() * bytesPerKey()));
            });
            for (Object2IntMap.Entry<byte[]> key : changedKeys.object2IntEntrySet()) {
                if (key.getIntValue() == (ADDED | IN_OTHER_PARTITION)) {
                    throw duplicate(key.getKey());
                }
            }
            changedKeys.clear();
        }
    }

    /**
     * A key is in the directory and in the set of wanted hashes. A row-level statement also notes what it did to the key.
     */
    private long bytesPerRow()
    {
        return bytesPerKey() * (rowLevel ? 2 : 1) + 4L * Integer.BYTES;
    }

    private long bytesPerKey()
    {
        // An encoded key has a header, and a slot for each field
        return keyBytes / rowCount + (long) Long.BYTES * (keyChannels.length + 1) + KeyDirectory.BYTES_PER_ENTRY;
    }

    private void deal(Page changes, BiConsumer<BucketId, Page> buckets)
    {
        Page keys = changes.getColumns(keyChannels);
        Page partitionColumns = changes.getColumns(partitionChannels);
        for (int position = 0; position < changes.getPositionCount(); position++) {
            byte[] key = directory.encode(keys, position);
            BinaryRow partition = partitionIds.partition(partitionIds.idOf(partitionColumns, position));
            if (rowLevel) {
                placeRowChange(key, partition, position, Pages.kind(changes, position));
            }
            else {
                placeUpsert(key, partition, position, Pages.kind(changes, position));
            }
        }
        batches.forEach((location, batch) -> buckets.accept(directory.bucket(location), gather(changes, batch, directory.bucket(location).partition())));
        batches.clear();
    }

    private void placeUpsert(byte[] key, BinaryRow partition, int position, byte kind)
    {
        int location = directory.locate(key);
        boolean elsewhere = location != KeyDirectory.NOWHERE && !directory.bucket(location).partition().equals(partition);
        if (elsewhere && engine.keepsFirstRecord()) {
            return;
        }
        // The engines that combine records keep a key in its first partition
        if (elsewhere && engine.keepsLastRecord()) {
            if (table.options().get(CoreOptions.IGNORE_DELETE)) {
                throw TableErrors.unsupported(table.name(), "write", "a key arrives in another partition, and with option 'ignore-delete' it could not leave its old one");
            }
            add(location, position, RowKind.DELETE);
            location = KeyDirectory.NOWHERE;
        }
        if (location == KeyDirectory.NOWHERE) {
            location = directory.allocate(partition, key);
            directory.put(key, location);
        }
        add(location, position, kind);
    }

    /**
     * The two halves of a move come in either order, so the directory keeps showing where keys were.
     */
    private void placeRowChange(byte[] key, BinaryRow partition, int position, byte kind)
    {
        int location = directory.locate(key);
        boolean here = location != KeyDirectory.NOWHERE && directory.bucket(location).partition().equals(partition);
        if (kind != RowKind.INSERT && !here) {
            throw misplaced(key, location);
        }
        int done = changedKeys.getOrDefault(key, 0);
        if (RowKind.isRetraction(kind)) {
            done |= REMOVED;
        }
        else if ((done & ADDED) != 0) {
            throw duplicate(key);
        }
        else if (!here) {
            done |= location == KeyDirectory.NOWHERE ? ADDED : ADDED | IN_OTHER_PARTITION;
            location = directory.allocate(partition, key);
        }
        else {
            done |= ADDED;
        }
        changedKeys.put(key, done);
        add(location, position, kind);
    }

    private void add(int location, int position, byte kind)
    {
        Batch batch = batches.computeIfAbsent(location, _ -> new Batch(new IntArrayList(), new ByteArrayList()));
        batch.positions().add(position);
        batch.kinds().add(kind);
    }

    private Page gather(Page changes, Batch batch, BinaryRow partition)
    {
        Page rows = Pages.select(changes, batch.positions());
        int count = rows.getPositionCount();
        Block[] blocks = new Block[rows.getChannelCount()];
        Arrays.setAll(blocks, rows::getBlock);
        Page partitionValues = table.semantics().partitionCodec().toPage(partition);
        for (int field = 0; field < partitionChannels.length; field++) {
            blocks[partitionChannels[field]] = RunLengthEncodedBlock.create(partitionValues.getBlock(field), count);
        }
        blocks[blocks.length - 1] = Blocks.ofBytes(batch.kinds().toByteArray());
        return new Page(count, blocks);
    }

    /**
     * The statement read a row where the directory does not have it.
     */
    private TrinoException misplaced(byte[] key, int location)
    {
        if (location != KeyDirectory.NOWHERE && !table.semantics().hidesLevelZero()) {
            return WriteErrors.keyInTwoPartitions(table.semantics(), directory.keyFields(), decode(key)::getBlock, 0);
        }
        return WriteErrors.hiddenChange(table.semantics(), directory.keyFields(), decode(key)::getBlock, 0);
    }

    private Page decode(byte[] key)
    {
        return new RowCodec(directory.keyFields()).toPage(BinaryRow.deserialize(key));
    }

    private TrinoException duplicate(byte[] key)
    {
        return WriteErrors.duplicateKey(table.semantics(), directory.keyFields(), decode(key)::getBlock, 0);
    }
}
