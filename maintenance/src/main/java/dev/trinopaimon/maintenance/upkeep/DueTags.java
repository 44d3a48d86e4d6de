package dev.trinopaimon.maintenance.upkeep;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.AutomaticTags;
import dev.trinopaimon.maintenance.expire.TagRemoval;
import dev.trinopaimon.maintenance.history.Tags;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;

/**
 * Creates the tags that option {@code tag.automatic-creation} asks for, and drops those that they push out.
 */
final class DueTags
{
    private DueTags() {}

    /**
     * @param written the snapshots with which a statement has just changed rows
     */
    static long create(Table table, List<Snapshot> written)
    {
        Tags tags = new Tags(table);
        Map<String, Long> missing = AutomaticTags.missing(table);
        if (table.options().get(ExpiryOptions.TAG_CREATION) == ExpiryOptions.TagCreation.BATCH && !written.isEmpty()) {
            Snapshot latest = table.snapshots().latest().orElseThrow();
            String name = table.options().find(ExpiryOptions.TAG_BATCH_NAME).orElseGet(() -> "batch-write-" + AutomaticTags.commitTime(table.files(), latest).toLocalDate());
            new TagStore(table.files()).find(name).ifPresent(_ -> tags.drop(name));
            missing = ImmutableMap.of(name, latest.id());
        }
        long created = 0;
        for (Map.Entry<String, Long> tag : missing.entrySet()) {
            try {
                tags.create(tag.getKey(), Optional.of(tag.getValue()), Optional.empty());
                created++;
            }
            catch (TrinoException e) {
                // Another writer follows the same rules
                if (!e.getErrorCode().equals(ALREADY_EXISTS.toErrorCode())) {
                    throw e;
                }
            }
        }
        if (created > 0) {
            TagRemoval.remove(table, AutomaticTags.surplus(table));
        }
        return created;
    }
}
