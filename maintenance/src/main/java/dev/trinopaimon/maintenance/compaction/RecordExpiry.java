package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.Comparators;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.reader.scan.FileStatistics;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * Finds the rows of a primary-key table that are older than {@code record-level.expire-time}.
 *
 * <p>Rows are judged after the merge, and only where no deeper record of their key can come back.
 */
public record RecordExpiry(TableFiles table, DataField field, Instant limit)
{
    // A BIGINT counts seconds below this, and milliseconds from here on
    private static final long FIRST_MILLIS = 1_000_000_000_000L;

    public static Optional<RecordExpiry> of(TableFiles table)
    {
        return table.options().find(ExpiryOptions.RECORD_EXPIRE_TIME)
                .filter(_ -> table.semantics().isKeyed())
                .flatMap(retention -> table.options().find(ExpiryOptions.RECORD_TIME_FIELD)
                        .flatMap(name -> table.schema().fields().stream().filter(field -> field.name().equals(name)).findFirst())
                        .filter(field -> isCount(field) || field.storageType() instanceof TimestampType || field.storageType() instanceof TimestampWithTimeZoneType)
                        .map(field -> new RecordExpiry(table, field, Instant.now().minus(Comparators.min(retention, Duration.between(Instant.EPOCH, Instant.now()))))));
    }

    /**
     * Goes by the file's statistics, and is false without them.
     */
    public boolean isSeenIn(DataFileMeta file)
    {
        return new FileStatistics(table).bounds(file, field.id()).min().filter(this::isExpired).isPresent();
    }

    Page withoutExpired(Page records)
    {
        Block times = records.getBlock(table.schema().fields().indexOf(field));
        IntArrayList kept = new IntArrayList();
        for (int position = 0; position < records.getPositionCount(); position++) {
            if (times.isNull(position) || !isExpired(readNativeValue(field.storageType(), times, position))) {
                kept.add(position);
            }
        }
        return Pages.select(records, kept);
    }

    private boolean isExpired(Object time)
    {
        if (isCount(field)) {
            return (long) time < ((long) time < FIRST_MILLIS ? limit.getEpochSecond() : limit.toEpochMilli());
        }
        return EpochTime.fromNative(field.storageType(), time).toInstant().isBefore(limit);
    }

    private static boolean isCount(DataField field)
    {
        return field.storageType() instanceof IntegerType || field.storageType() instanceof BigintType;
    }
}
