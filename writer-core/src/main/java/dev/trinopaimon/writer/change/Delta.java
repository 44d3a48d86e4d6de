package dev.trinopaimon.writer.change;

import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.BinaryRow;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A statement's changes to a bucket as a level-0 run with one record per key: DELETE, UPDATE_AFTER if the key had a
 * row, or INSERT if the statement expects it to have none.
 *
 * @param insertedKeys the bounds of the INSERT records, if there are any
 */
record Delta(List<DataFileMeta> files, List<DataFileMeta> changelog, boolean deletes, boolean updates, Optional<KeySpan> insertedKeys)
{
    record KeySpan(BinaryRow first, BinaryRow last) {}

    List<LiveFile> liveFiles()
    {
        return files.stream().map(LiveFile::of).collect(toImmutableList());
    }

    KeySpan keys()
    {
        return new KeySpan(files.getFirst().minKey(), files.getLast().maxKey());
    }
}
