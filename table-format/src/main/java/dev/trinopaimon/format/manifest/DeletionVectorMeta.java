package dev.trinopaimon.format.manifest;

import java.util.OptionalLong;

/**
 * Where an index file holds the deletion vector of a data file.
 *
 * @param cardinality absent before Paimon 1.0
 */
public record DeletionVectorMeta(String dataFileName, int offset, int length, OptionalLong cardinality) {}
