package dev.trinopaimon.plugin.system;

import com.google.common.collect.Lists;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.semantics.CatalogRules;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.plugin.type.SqlTypes;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnSchema;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.AccessDeniedException;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * Applies a table's access rules to a result that the engine does not know to come from it.
 */
public final class TableAccess
{
    private TableAccess() {}

    /**
     * For procedures, which add and remove files. Trino's file-based rules would let every user run them.
     */
    public static void checkCanMaintain(ConnectorAccessControl accessControl, SchemaTableName name, Optional<String> branch)
    {
        accessControl.checkCanInsertIntoTable(null, name, branch);
        accessControl.checkCanDeleteFromTable(null, name, branch);
    }

    /**
     * The user must be allowed to read the columns unmasked, and the table unfiltered.
     */
    public static void checkCanReadUnrestricted(ConnectorAccessControl accessControl, TableFiles table, List<DataField> fields, String result)
    {
        SchemaTableName name = new SchemaTableName(table.name().database(), table.name().table());
        List<ColumnSchema> columns = fields.stream()
                .filter(SqlTypes::isVisible)
                .map(field -> ColumnSchema.builder().setName(CatalogNames.lowerCase(field.name())).setType(SqlTypes.toSql(field.type())).build())
                .collect(toImmutableList());
        Set<String> names = columns.stream().map(ColumnSchema::getName).collect(toImmutableSet());
        // A branch shares files with main, so the rules of both apply
        accessControl.checkCanSelectFromColumns(null, name, Optional.empty(), names);
        if (!table.location().paths().isMain()) {
            accessControl.checkCanSelectFromColumns(null, name, Optional.of(table.location().paths().branch()), names);
        }
        boolean restricted;
        try {
            restricted = !accessControl.getRowFilters(null, name).isEmpty() || !accessControl.getColumnMasks(null, name, columns).isEmpty();
        }
        catch (TrinoException e) {
            // The engine does not hand filters and masks to a connector, and says so when there are any
            if (!e.getErrorCode().equals(NOT_SUPPORTED.toErrorCode())) {
                throw e;
            }
            restricted = true;
        }
        // The access control finds a table by its name, which may also be a view's
        if (restricted || CatalogRules.of(table.options()).hideAnyOf(Lists.transform(fields, DataField::name))) {
            throw new AccessDeniedException("Cannot select from %s: table %s has a row filter or a column mask".formatted(result, name));
        }
    }
}
