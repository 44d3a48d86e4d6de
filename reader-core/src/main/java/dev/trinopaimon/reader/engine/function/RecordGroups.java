package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.ValueBlock;

import java.util.function.IntFunction;

/**
 * The records of several keys, laid end to end. Those of key {@code k} are at {@code offsets[k]} up to
 * {@code offsets[k + 1]}, oldest first.
 *
 * @param kinds the {@code RowKind} of every record
 * @param columns loads the values of every record for a channel, once
 */
@SuppressWarnings("ArrayRecordComponent")
public record RecordGroups(int keyCount, int[] offsets, byte[] kinds, IntFunction<ValueBlock> columns) {}
