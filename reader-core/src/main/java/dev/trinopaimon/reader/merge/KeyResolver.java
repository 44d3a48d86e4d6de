package dev.trinopaimon.reader.merge;

import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.MergeEngine;

/**
 * Applies the table's merge engine to the records of a key.
 */
final class KeyResolver
{
    private final MergeEngine engine;
    private final boolean lookupLevels;

    KeyResolver(MergeLayout layout)
    {
        TableSemantics table = layout.table().semantics();
        this.engine = layout.newEngine();
        this.lookupLevels = table.needsLookup() && !table.engine().keepsFirstRecord();
    }

    MergeEngine engine()
    {
        return engine;
    }

    boolean choosesNewest()
    {
        return !lookupLevels && engine.choosesNewest();
    }

    /**
     * Like {@link MergeEngine#choose}, and it may remove records.
     */
    int choose(KeyRecords records)
    {
        if (lookupLevels) {
            removeDeeperLevels(records);
        }
        return engine.choose(records);
    }

    /**
     * In a lookup table a record above level 0 already includes those of deeper levels, which would count twice.
     */
    private static void removeDeeperLevels(KeyRecords records)
    {
        int shallowest = Integer.MAX_VALUE;
        for (int index = 0; index < records.count(); index++) {
            int level = records.page(index).origin().level();
            if (level > 0) {
                shallowest = Math.min(shallowest, level);
            }
        }
        for (int index = records.count() - 1; index >= 0; index--) {
            if (records.page(index).origin().level() > shallowest) {
                records.remove(index);
            }
        }
    }
}
