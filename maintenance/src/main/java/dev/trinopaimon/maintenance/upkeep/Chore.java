package dev.trinopaimon.maintenance.upkeep;

import dev.trinopaimon.format.options.Operation;

import java.util.function.LongSupplier;

/**
 * One thing that keeps a table within its options.
 *
 * @param metric what is counted
 * @param operation for which the table must not be refused
 * @param due counts, and changes nothing
 * @param run does the work, and counts
 */
record Chore(String metric, Operation operation, LongSupplier due, LongSupplier run) {}
