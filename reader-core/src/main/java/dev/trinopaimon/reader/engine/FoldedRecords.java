package dev.trinopaimon.reader.engine;

import io.trino.spi.block.Block;

import java.util.function.IntFunction;

/**
 * One record per key of a {@code RecordGroups}. Each takes the sequence number of its key's last record.
 *
 * @param kinds the {@code RowKind} of each result; a retraction means that the key has no row
 * @param columns computes a channel; it is called at most once per channel, and not at all for unused ones
 */
@SuppressWarnings("ArrayRecordComponent")
public record FoldedRecords(byte[] kinds, IntFunction<Block> columns) {}
