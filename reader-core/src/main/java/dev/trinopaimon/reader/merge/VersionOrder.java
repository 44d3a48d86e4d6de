package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.SequenceOrder;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.RecordPage;

import java.util.List;

/**
 * Orders the records of a key from oldest to newest: by sequence fields, then sequence number, then retractions first.
 */
public final class VersionOrder
{
    private final int[] channels;
    private final ValueOrder[] orders;

    public VersionOrder(MergeLayout layout)
    {
        TableSemantics table = layout.table().semantics();
        List<DataField> fields = table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD);
        boolean descending = table.options().get(CoreOptions.SEQUENCE_ORDER) == SequenceOrder.DESCENDING;
        this.channels = layout.channelsOf(fields);
        this.orders = fields.stream().map(field -> order(table, field, descending)).toArray(ValueOrder[]::new);
    }

    void sort(KeyRecords records)
    {
        for (int next = 1; next < records.count(); next++) {
            for (int index = next; index > 0 && compare(records.page(index - 1), records.position(index - 1), records.page(index), records.position(index)) > 0; index--) {
                records.swapWithPrevious(index);
            }
        }
    }

    /**
     * Whether their origins alone show that every record of one page is older than every record of another.
     */
    boolean allOlder(RecordPage left, RecordPage right)
    {
        return channels.length == 0 && left.origin().maxSequenceNumber() < right.origin().minSequenceNumber();
    }

    public int compare(RecordPage left, int leftPosition, RecordPage right, int rightPosition)
    {
        for (int field = 0; field < channels.length; field++) {
            int order = orders[field].compareNullsFirst(left.block(channels[field]), leftPosition, right.block(channels[field]), rightPosition);
            if (order != 0) {
                return order;
            }
        }
        // Files with disjoint sequence ranges are ordered without decoding a sequence number
        if (left.origin().maxSequenceNumber() < right.origin().minSequenceNumber()) {
            return -1;
        }
        if (right.origin().maxSequenceNumber() < left.origin().minSequenceNumber()) {
            return 1;
        }
        int order = Long.compare(left.sequenceNumber(leftPosition), right.sequenceNumber(rightPosition));
        return order != 0 ? order : Boolean.compare(right.isRetraction(rightPosition), left.isRetraction(leftPosition));
    }

    private static ValueOrder order(TableSemantics table, DataField field, boolean descending)
    {
        if (!(field.type() instanceof ScalarType)) {
            throw TableErrors.unsupported(table.name(), "merge", "option '%s' names column '%s' of type %s".formatted(CoreOptions.SEQUENCE_FIELD.key(), field.name(), field.type()));
        }
        ValueOrder ascending = ValueOrder.of(field.storageType());
        // Null stays oldest in both directions
        return descending ? (first, firstAt, second, secondAt) -> ascending.compare(second, secondAt, first, firstAt) : ascending;
    }
}
