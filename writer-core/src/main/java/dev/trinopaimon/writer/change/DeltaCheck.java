package dev.trinopaimon.writer.change;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.MergeEngineType;
import dev.trinopaimon.format.options.MergeOptions;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.engine.function.ColumnFunctions;
import dev.trinopaimon.reader.engine.function.FunctionTrait;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.LoneRecordFolder;
import dev.trinopaimon.reader.merge.RowEquality;
import dev.trinopaimon.reader.merge.Sections;
import dev.trinopaimon.writer.check.WriteErrors;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Compares a statement's changes with the stored records of their bucket, to find whether they can be added as a new run.
 */
final class DeltaCheck
{
    private final TableFiles table;
    private final BucketFiles base;
    private final Delta delta;

    DeltaCheck(TableFiles table, BucketFiles base, Delta delta)
    {
        this.table = table;
        this.base = base;
        this.delta = delta;
    }

    static boolean mayExpressUpdates(TableSemantics table)
    {
        return switch (table.engine()) {
            case DEDUPLICATE, PARTIAL_UPDATE -> true;
            case AGGREGATION, FIRST_ROW -> false;
        };
    }

    /**
     * Whether a DELETE may be written as delete records. Under partial-update and aggregation, a compaction of only the newer
     * runs can fold a delete into a later insert, and the older values then come back. Lookup compactions prevent that.
     * Without them, these engines get delete records only if streaming readers must see the deletes.
     */
    static boolean hasDeleteRecords(TableSemantics table)
    {
        TableOptions options = table.options();
        boolean combinesDeletes = table.needsLookup() || streamsDeletes(options);
        return !options.get(CoreOptions.IGNORE_DELETE) && switch (options.get(CoreOptions.MERGE_ENGINE)) {
            case DEDUPLICATE -> true;
            case PARTIAL_UPDATE -> combinesDeletes && options.get(MergeOptions.PARTIAL_UPDATE_REMOVE_ON_DELETE);
            case AGGREGATION -> combinesDeletes && options.get(MergeOptions.AGGREGATION_REMOVE_ON_DELETE);
            case FIRST_ROW -> false;
        };
    }

    static boolean streamsDeletes(TableOptions options)
    {
        return options.get(CoreOptions.CHANGELOG_PRODUCER) != ChangelogProducer.NONE || options.get(WriteOptions.DELETES_ARE_LOGGED);
    }

    /**
     * Whether a delete record would show in the key's next row. A NOT NULL column keeps its value in one, and without lookups
     * a function that takes the first value stays with the deleted row.
     */
    private static boolean deleteRecordsLinger(TableSemantics table)
    {
        if (table.engine() != MergeEngineType.AGGREGATION) {
            return false;
        }
        ColumnFunctions functions = new ColumnFunctions(table);
        List<DataField> sequenceFields = table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD);
        List<DataField> kept = KeyRowChanges.deleteRecordFields(table);
        return table.schema().fields().stream()
                .filter(field -> !table.schema().primaryKeys().contains(field.name()) && !sequenceFields.contains(field))
                .anyMatch(field -> functions.configuredTraits(field)
                        .filter(traits -> kept.contains(field) ? !traits.contains(FunctionTrait.TAKES_LAST) : traits.contains(FunctionTrait.TAKES_FIRST) && !table.needsLookup())
                        .isPresent());
    }

    /**
     * Queries do not see level 0 of a deletion-vector table. The statement fails if a file there has one of its keys, because
     * it would overwrite a change that it has not read. Under first-row, such a file cannot change an existing row.
     */
    void checkNoKeyHasHiddenChange()
    {
        if (!table.semantics().hidesLevelZero() || table.semantics().engine().keepsFirstRecord()) {
            return;
        }
        List<DataField> keys = table.schema().keyFields();
        KeyRange range = rangeFrom(delta.keys().first());
        // File by file, since merging them could drop a key
        for (LiveFile file : storedFiles(delta.keys())) {
            if (file.meta().level() > 0) {
                continue;
            }
            try (RecordCursor changes = RecordCursor.ofFiles(table, keys, base.bucket(), delta.liveFiles(), range);
                    RecordCursor hidden = RecordCursor.ofFiles(table, keys, base.bucket(), ImmutableList.of(file), range)) {
                for (; changes.hasRecord() && hidden.hasRecord(); changes.advance()) {
                    if (hidden.seek(changes)) {
                        throw WriteErrors.hiddenChange(table.semantics(), keys, changes.keys()::getBlock, changes.position());
                    }
                }
            }
        }
    }

    /**
     * Fails if the statement inserts a key that already has a row.
     */
    void checkInsertedKeysAreNew()
    {
        Optional<Delta.KeySpan> span = delta.insertedKeys();
        List<LiveFile> candidates = span.map(this::storedFiles).orElse(ImmutableList.of());
        if (candidates.isEmpty()) {
            return;
        }
        List<DataField> keys = table.schema().keyFields();
        KeyRange range = rangeFrom(span.orElseThrow().first());
        try (RecordCursor changes = RecordCursor.ofFiles(table, keys, base.bucket(), delta.liveFiles(), range);
                RecordCursor stored = RecordCursor.ofFiles(table, keys, base.bucket(), candidates, range)) {
            for (; changes.hasRecord(); changes.advance()) {
                if (changes.kind() == RowKind.INSERT && stored.seek(changes) && !stored.isRetraction()) {
                    throw WriteErrors.duplicateKey(table.semantics(), keys, changes.keys()::getBlock, changes.position());
                }
            }
        }
    }

    /**
     * A lookup compaction passes each row through the merge engine again, also a rewritten one. So the statement fails if the engine
     * would change one of its rows, such as a value in a sequence group whose sequence column is null.
     */
    void checkRowsSurviveLookups()
    {
        if (!LoneRecordFolder.changes(table.semantics(), false)) {
            return;
        }
        List<DataField> fields = table.schema().fields();
        RowEquality equality = new RowEquality(fields, fields);
        try (RecordCursor changes = RecordCursor.ofFiles(table, fields, base.bucket(), delta.liveFiles(), KeyRange.ALL);
                RecordCursor folded = RecordCursor.afterCompaction(table, fields, base.bucket(), delta.liveFiles(), KeyRange.ALL)) {
            for (; changes.hasRecord(); changes.advance()) {
                if (!changes.isRetraction() && !(folded.seek(changes) && equality.identical(folded.page()::getBlock, folded.position(), changes.page()::getBlock, changes.position()))) {
                    throw TableErrors.unsupported(table.name(), "change rows of", ("its next compaction would not give the statement its SQL effect, because merge-engine '%s' changes one of the new rows. "
                            + "Give each sequence column a value, and other columns values that their functions keep").formatted(OptionValues.spelling(table.semantics().engine())));
                }
            }
        }
    }

    /**
     * Whether every changed key would read as the statement says. Unless the newest record simply wins, the only sure
     * way to know is to merge as a reader will.
     */
    boolean mergesExactly()
    {
        if ((delta.deletes() && (!hasDeleteRecords(table.semantics()) || deleteRecordsLinger(table.semantics()))) || (delta.updates() && !mayExpressUpdates(table.semantics()))) {
            return false;
        }
        boolean choosesRecord = table.semantics().engine().keepsLastRecord();
        List<LiveFile> stored = storedFiles(delta.keys());
        boolean standsAlone = stored.isEmpty() && delta.files().stream().noneMatch(file -> LoneRecordFolder.mayChange(table.semantics(), file));
        if (standsAlone || (choosesRecord && table.semantics().fieldsListedIn(CoreOptions.SEQUENCE_FIELD).isEmpty())) {
            return true;
        }
        List<DataField> fields = choosesRecord ? table.schema().keyFields() : table.schema().fields();
        RowEquality equality = new RowEquality(fields, fields);
        List<LiveFile> all = ImmutableList.<LiveFile>builder().addAll(stored).addAll(delta.liveFiles()).build();
        try (RecordCursor changes = RecordCursor.ofFiles(table, fields, base.bucket(), delta.liveFiles(), KeyRange.ALL);
                RecordCursor merged = RecordCursor.afterCompaction(table, fields, base.bucket(), all, rangeFrom(delta.keys().first()))) {
            for (; changes.hasRecord(); changes.advance()) {
                boolean hasRow = merged.seek(changes) && !merged.isRetraction();
                if (hasRow == changes.isRetraction()) {
                    return false;
                }
                if (hasRow && !(choosesRecord ? merged.sequenceNumber() == changes.sequenceNumber() : equality.identical(merged.page()::getBlock, merged.position(), changes.page()::getBlock, changes.position()))) {
                    return false;
                }
            }
        }
        return true;
    }

    private List<LiveFile> storedFiles(Delta.KeySpan span)
    {
        RowCodec keys = table.semantics().keyCodec();
        return base.files().stream()
                .filter(file -> Sections.overlap(keys, file.meta(), span.first(), span.last()))
                .collect(toImmutableList());
    }

    private KeyRange rangeFrom(BinaryRow key)
    {
        RowCodec bounds = KeyRange.boundCodec(table.semantics());
        Type type = bounds.fields().getFirst().storageType();
        // A range becomes a SQL filter, in which NaN is in no range
        if (type instanceof RealType || type instanceof DoubleType) {
            return KeyRange.ALL;
        }
        return new KeyRange(Optional.of(bounds.canonical(key)), Optional.empty());
    }
}
