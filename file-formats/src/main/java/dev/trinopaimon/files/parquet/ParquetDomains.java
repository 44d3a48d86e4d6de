package dev.trinopaimon.files.parquet;

import dev.trinopaimon.files.io.Domains;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.VarcharType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

import java.util.Optional;

/**
 * Restates a filter in the physical values of a Parquet column, so that Trino's predicate prunes by every type.
 */
final class ParquetDomains
{
    private ParquetDomains() {}

    /**
     * Returns empty where the column's statistics say nothing reliable about the values that are read from it.
     */
    static Optional<Domain> physicalDomain(ScalarType type, Domain domain, PrimitiveType column)
    {
        PrimitiveTypeName physical = column.getPrimitiveTypeName();
        LogicalTypeAnnotation annotation = column.getLogicalTypeAnnotation();
        if (annotation instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
            return Optional.empty();
        }
        boolean comparable = switch (type.kind()) {
            case BOOLEAN -> physical == PrimitiveTypeName.BOOLEAN;
            case TINYINT, SMALLINT, INT, DATE, TIME -> physical == PrimitiveTypeName.INT32;
            case BIGINT -> physical == PrimitiveTypeName.INT64;
            case FLOAT -> physical == PrimitiveTypeName.FLOAT;
            case DOUBLE -> physical == PrimitiveTypeName.DOUBLE;
            case DECIMAL -> annotation instanceof DecimalLogicalTypeAnnotation decimal && decimal.getPrecision() == type.precision() && decimal.getScale() == type.scale();
            case CHAR, VARCHAR, BINARY, VARBINARY -> physical == PrimitiveTypeName.BINARY;
            // INT96 has no order, and a unit finer than the type's is rounded on reading
            case TIMESTAMP, TIMESTAMP_LTZ -> annotation instanceof TimestampLogicalTypeAnnotation timestamp
                    && (timestamp.getUnit() == TimeUnit.MILLIS || (timestamp.getUnit() == TimeUnit.MICROS && type.precision() > 3));
        };
        if (!comparable) {
            return Optional.empty();
        }
        return Optional.of(switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DATE, DECIMAL, CHAR, VARCHAR -> domain;
            case FLOAT, DOUBLE -> Domains.withBothZeros(domain);
            case BINARY, VARBINARY -> Domains.mapBounds(domain, VarcharType.VARCHAR, value -> value);
            case TIME -> Domains.timeAsMillis(domain);
            case TIMESTAMP, TIMESTAMP_LTZ -> Domains.mapBounds(domain, BigintType.BIGINT, value -> {
                EpochTime time = EpochTime.fromNative(domain.getType(), value);
                return ((TimestampLogicalTypeAnnotation) annotation).getUnit() == TimeUnit.MILLIS ? time.millis() : time.micros();
            });
        });
    }
}
