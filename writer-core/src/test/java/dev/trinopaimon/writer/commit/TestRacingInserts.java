package dev.trinopaimon.writer.commit;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.SetMultimap;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.Layout;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import io.trino.spi.predicate.TupleDomain;
import org.apache.paimon.index.IndexFileHandler;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static dev.trinopaimon.writer.testing.PendingWrite.insert;
import static org.assertj.core.api.Assertions.assertThat;

final class TestRacingInserts
{
    @TempDir
    private Path warehouse;

    @Test
    void testLaterCommitWinsWithoutTies()
    {
        OracleTable table = create("k INT, v STRING", "primary-key=k", "bucket=1", "write-only=true");
        PendingWrite tied = insert(table, row(1, "tied"));
        PendingWrite lower = insert(table, row(4, "lower"));
        PendingWrite distinct = insert(table, row(0, "distinct"), row(3, "distinct"));
        table.insert(row(1, "paimon"), row(2, "paimon"), row(4, "paimon"));
        tied.commit();
        lower.commit();
        distinct.commit();

        assertThat(table.read()).containsExactly("0|distinct", "1|tied", "2|paimon", "3|distinct", "4|lower");
        assertThat(PaimonAudit.storedFiles(table)).as("a run without shared keys is not rewritten").contains(distinct.changes().getFirst().write().added().getFirst().fileName());
        assertNoTiesAndOneBucketPerKey(table);
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testAppendBucketKeepsCommitOrder()
    {
        OracleTable table = create("k INT", "bucket=1", "bucket-key=k", "write-only=true");
        PendingWrite late = insert(table, row(4), row(5));
        table.insert(row(1)).insert(row(2), row(3));
        late.commit();
        assertThat(table.rows()).containsExactly(row(1), row(2), row(3), row(4), row(5));
    }

    @Test
    void testRandomRaces()
    {
        List<List<String>> kinds = ImmutableList.of(
                ImmutableList.of("bucket=2"),
                ImmutableList.of("dynamic-bucket.target-row-num=4"),
                ImmutableList.of("dynamic-bucket.target-row-num=4", "changelog-producer=input", "file.format=orc"),
                ImmutableList.of("dynamic-bucket.target-row-num=6", "merge-engine=aggregation", "fields.v.aggregate-function=listagg"));
        for (int seed = 0; seed < kinds.size(); seed++) {
            Random random = new Random(seed);
            List<String> options = kinds.get(seed);
            OracleTable table = new PaimonOracle(warehouse).createTable("t" + seed, "v STRING, p INT, k INT", ObjectArrays.concat(new String[] {"primary-key=p,k", "partition=p"}, options.toArray(String[]::new), String.class));
            BinaryOperator<String> engine = options.contains("merge-engine=aggregation") ? (old, value) -> old + "," + value : (_, value) -> value;
            Map<List<Integer>, String> model = new HashMap<>();
            List<Runnable> commits = new ArrayList<>();
            for (int statement = 0; statement < 10 || !commits.isEmpty(); statement++) {
                if (statement < 10) {
                    String value = "s" + statement;
                    List<List<Integer>> keys = Stream.generate(() -> List.of(random.nextInt(2), random.nextInt(16))).distinct().limit(1 + random.nextInt(12)).toList();
                    PendingWrite write = insert(table, keys.stream().map(key -> row(value, key.getFirst(), key.getLast())).toArray(List<?>[]::new));
                    commits.add(() -> {
                        write.commit();
                        keys.forEach(key -> model.merge(key, value, engine));
                    });
                }
                if (commits.size() > 3 || statement >= 10) {
                    commits.remove(random.nextInt(commits.size())).run();
                }
            }

            List<String> expected = TextRows.of(model.entrySet().stream().map(entry -> row(entry.getValue(), entry.getKey().getFirst(), entry.getKey().getLast())).toList());
            assertThat(table.read()).as("%s", options).isEqualTo(expected);
            assertNoTiesAndOneBucketPerKey(table);
            assertNoFileMissingOrUnused(table);
            assertThat(table.compact().read()).as("%s", options).isEqualTo(expected);
        }
    }

    @Test
    void testKeyFollowsTheBucketThatPaimonGaveIt()
    {
        OracleTable table = create("k INT, v STRING", "primary-key=k", "changelog-producer=input");
        PendingWrite insert = insert(table, row(1, "ours"), row(2, "ours"));
        PendingWrite merge = PendingWrite.mergeInsert(table, row(2, "merged"));
        table.commit((paimon, writer) -> writer.write(PaimonValues.toPaimonRow(paimon.rowType(), row(2, "paimon")), 7));
        merge.assertConflicts("same keys");
        Snapshot snapshot = insert.commit().snapshots().getFirst();

        assertThat(table.read()).containsExactly("1|ours", "2|ours");
        assertNoTiesAndOneBucketPerKey(table);
        ManifestStore manifests = table.open().manifests();
        assertThat(manifests.readEntries(getOnlyElement(manifests.readList(snapshot.changelogManifestList().orElseThrow()))))
                .extracting(entry -> entry.bucket().bucket() + ":" + entry.file().rowCount())
                .containsExactlyInAnyOrder("0:1", "7:1");
    }

    @Test
    void testHashThatWasDroppedMeanwhileIsIndexedAgain()
    {
        OracleTable table = create("k INT, v STRING", "primary-key=k");
        insert(table, row(1, "a"), row(2, "a")).commit();
        PendingWrite knownKey = insert(table, row(1, "b"));
        new Committer(table.open(), CommitHooks.NONE).dropPartitions(_ -> true);
        knownKey.commit();
        assertThat(table.read()).containsExactly("1|b");
        assertNoTiesAndOneBucketPerKey(table);
    }

    @Test
    void testCrossPartitionKeyNeverEndsUpInTwoPartitions()
    {
        OracleTable table = create("p INT, k INT, v STRING", "primary-key=k", "partition=p");
        PendingWrite first = insert(table, row(1, 1, "first"), row(1, 3, "first"));
        PendingWrite otherKey = insert(table, row(2, 2, "other"));
        PendingWrite samePartition = insert(table, row(1, 1, "later"));
        PendingWrite otherPartition = insert(table, row(2, 3, "elsewhere"));
        first.commit();
        otherKey.commit();
        samePartition.commit();
        otherPartition.assertConflicts("another partition or bucket");

        PendingWrite update = PendingWrite.update(table, row(1, 3, "updated"));
        insert(table, row(2, 3, "moved")).commit();
        update.assertConflicts("same keys");
        assertThat(table.read()).containsExactly("1|1|later", "2|2|other", "2|3|moved");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testFaultAtEveryStepOfARacingInsert()
    {
        OracleTable table = create("k INT, v STRING", "primary-key=k", "dynamic-bucket.target-row-num=2", "commit.min-retry-wait=0ms");
        insert(table, row(0, "old")).commit();
        PendingWrite write = insert(table, row(1, "new"), row(2, "new"));
        insert(table, row(2, "old"), row(3, "old")).commit();
        assertWhollyBeforeOrAfter(table, write, ImmutableList.of("0|old", "1|new", "2|new", "3|old"));
    }

    @Test
    void testFaultAtEveryStepOfARacingDelete()
    {
        OracleTable table = create("k INT", "deletion-vectors.enabled=true", "commit.min-retry-wait=0ms").insert(row(1), row(2), row(3));
        PendingWrite write = PendingWrite.deletePositions(table, 0, 0);
        PendingWrite.deletePositions(table, 0, 1).commit();
        assertWhollyBeforeOrAfter(table, write, ImmutableList.of("3"));
    }

    private static void assertWhollyBeforeOrAfter(OracleTable table, PendingWrite write, List<String> after)
    {
        List<String> before = table.read();
        int runs = Faults.atEveryStep(table, faulty -> write.commit(faulty, CommitHooks.NONE), outcome -> assertThat(table.read()).isIn(switch (outcome) {
            case SUCCEEDED -> ImmutableList.of(after);
            case FAILED -> ImmutableList.of(before);
            case UNKNOWN -> ImmutableList.of(before, after);
        }));
        assertThat(runs).isGreaterThan(20);
        assertThat(table.read()).isEqualTo(after);
    }

    /**
     * Also checks that Paimon's reader of hash indexes finds each key's hash in the key's bucket and in no other.
     */
    private static void assertNoTiesAndOneBucketPerKey(OracleTable oracleTable)
    {
        Table table = oracleTable.open();
        List<DataField> fields = ImmutableList.of(table.schema().findField("k").orElseThrow(), SystemFields.SEQUENCE_NUMBER);
        List<String> records = new ArrayList<>();
        SetMultimap<List<Object>, Integer> bucketsByHash = HashMultimap.create();
        for (ManifestEntry entry : SnapshotFiles.liveEntries(table, table.snapshots().latest().orElseThrow(), _ -> true)) {
            String partition = entry.bucket().partition().toString();
            FileRead read = FileRead.wholeFile(entry.file(), fields, TupleDomain.all());
            Pages.drain(DataFiles.open(table.files(), entry.bucket(), LiveFile.of(entry.file()), read, ReadContext.onNode(table.files().memory(), table.name())), page -> {
                BlockValues.toRows(StorageTypes.of(fields), page).forEach(record -> records.add(partition + record));
                IntStream.range(0, page.getPositionCount()).forEach(position -> bucketsByHash.put(row(partition, table.semantics().keyCodec().newEncoder().hash(page, position)), entry.bucket().bucket()));
            });
        }
        assertThat(records).doesNotHaveDuplicates();
        assertThat(bucketsByHash.size()).isEqualTo(bucketsByHash.keySet().size());

        if (table.semantics().layout() == Layout.DYNAMIC_BUCKET) {
            FileStoreTable paimon = oracleTable.paimon();
            IndexFileHandler indexes = paimon.store().newIndexFileHandler();
            SetMultimap<List<Object>, Integer> indexed = HashMultimap.create();
            indexes.scanEntries().forEach(entry -> {
                String partition = BinaryRow.deserialize(org.apache.paimon.utils.SerializationUtils.serializeBinaryRow(entry.partition())).toString();
                try {
                    indexes.hashIndex(entry.partition(), entry.bucket()).readList(entry.indexFile()).forEach(hash -> indexed.put(row(partition, hash), entry.bucket()));
                }
                catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            assertThat(indexed).isEqualTo(bucketsByHash);
        }
    }

    private OracleTable create(String columns, String... options)
    {
        return new PaimonOracle(warehouse).createTable("t", columns, options);
    }
}
