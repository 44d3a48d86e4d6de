package dev.trinopaimon.format.model;

import java.util.OptionalLong;

/**
 * Where an index file holds the deletion vector of a data file.
 *
 * @param cardinality absent before Paimon 1.0
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/tableindex/">Paimon's specification</a>
 */
public record DeletionVectorMeta(String dataFileName, int offset, int length, OptionalLong cardinality) {}
