package dev.trinopaimon.files.parquet;

import dev.trinopaimon.format.type.ScalarType;
import org.apache.parquet.format.Type;

import java.util.List;

/**
 * A scalar within a stored column, which has one chunk in each row group.
 */
record LeafColumn(List<String> path, ScalarType type, Type physicalType, int maxDefinitionLevel, int maxRepetitionLevel) {}
