package dev.trinopaimon.plugin.ddl;

import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.plugin.type.SqlTypes;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.Type;

import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static dev.trinopaimon.format.CatalogNames.lowerCase;

/**
 * Converts between Trino's columns and Paimon's fields.
 */
final class Columns
{
    private Columns() {}

    /**
     * The fields that SQL can name, by their lower-case names. Those of a type that Trino lacks are left out.
     */
    static Map<String, DataField> visibleFields(TableSemantics table)
    {
        Map<String, DataField> fields = new LinkedHashMap<>();
        for (DataField field : table.schema().fields()) {
            if (SqlTypes.isVisible(field)) {
                DataField twin = fields.put(lowerCase(field.name()), field);
                if (twin != null) {
                    throw new TrinoException(StandardErrorCode.AMBIGUOUS_NAME, "Cannot use table %s: its columns '%s' and '%s' differ only in case".formatted(table.name(), twin.name(), field.name()));
                }
            }
        }
        return fields;
    }

    static ColumnMetadata toColumn(DataField field, ZoneId zone)
    {
        return ColumnMetadata.builder()
                .setName(field.name())
                .setType(SqlTypes.toSql(field.type()))
                .setNullable(field.type().nullable())
                .setComment(field.description())
                .setDefaultValue(ColumnDefaults.toLiteral(field, zone))
                .build();
    }

    /**
     * The ids of the result are still to be assigned.
     */
    static DataField toField(ConnectorSession session, ColumnMetadata column, ZoneId zone)
    {
        DataField field = toField(column.getName(), column.getType());
        Optional<String> defaultValue = column.getDefaultValue().flatMap(literal -> ColumnDefaults.fromLiteral(field, literal, session.getTimeZoneKey().getZoneId(), zone));
        return new DataField(field.id(), field.name(), field.type().withNullable(column.isNullable()), column.getComment(), defaultValue);
    }

    static DataField toField(String name, Type type)
    {
        return DataField.of(0, name, SqlTypes.fromSql(type, () -> 0));
    }

    /**
     * Turns a name that a user wrote in a property into the column's stored spelling. An unknown name is left for validation to report.
     */
    static UnaryOperator<String> storedSpelling(List<DataField> fields)
    {
        return name -> {
            if (fields.stream().anyMatch(field -> field.name().equals(name))) {
                return name;
            }
            return Stream.of(name, name.trim())
                    .flatMap(candidate -> CatalogNames.findOnly("Column", candidate, fields, DataField::name).stream())
                    .findFirst()
                    .map(DataField::name)
                    .orElse(name);
        };
    }
}
