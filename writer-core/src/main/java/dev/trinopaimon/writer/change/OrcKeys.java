package dev.trinopaimon.writer.change;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import io.airlift.slice.Slice;

import java.util.List;
import java.util.stream.IntStream;

/**
 * ORC trims a CHAR and cuts text to its declared length, after Paimon has hashed and sorted it as a key. A record with
 * the key as it reads would then miss the stored one.
 */
public final class OrcKeys
{
    private OrcKeys() {}

    /**
     * Goes by the files' least and greatest keys, which show whether their writer pads or overruns.
     */
    public static void checkAddressable(Table table, Snapshot snapshot)
    {
        List<DataField> keys = table.schema().keyFields();
        int[] limited = IntStream.range(0, keys.size())
                .filter(key -> keys.get(key).type() instanceof ScalarType type && (type.kind() == ScalarKind.CHAR || (type.kind() == ScalarKind.VARCHAR && type.precision() != ScalarType.UNBOUNDED)))
                .toArray();
        if (limited.length == 0) {
            return;
        }
        for (ManifestEntry entry : SnapshotFiles.liveEntries(table, snapshot, _ -> true)) {
            DataFileMeta file = entry.file();
            for (int key : limited) {
                if (file.isOrc() && (isAltered(table.semantics(), file.minKey(), key) || isAltered(table.semantics(), file.maxKey(), key))) {
                    throw TableErrors.unsupported(table.name(), "change rows of", "ORC file %s does not keep the padded or overlong values of key column '%s'; copy the rows to a new table"
                            .formatted(file.fileName(), keys.get(key).name()));
                }
            }
        }
    }

    private static boolean isAltered(TableSemantics table, BinaryRow bound, int key)
    {
        ScalarType type = (ScalarType) table.keyCodec().fields().get(key).type();
        return table.keyCodec().value(bound, key).map(value -> ((Slice) value).toStringUtf8())
                .filter(text -> text.codePointCount(0, text.length()) > type.precision() || (type.kind() == ScalarKind.CHAR && text.endsWith(" ")))
                .isPresent();
    }
}
