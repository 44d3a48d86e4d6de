package dev.trinopaimon.plugin.history;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.plugin.handle.DerivedName;
import dev.trinopaimon.plugin.handle.TableVersions;
import dev.trinopaimon.plugin.scan.ChangeScans;
import dev.trinopaimon.plugin.type.SqlLiterals;
import dev.trinopaimon.plugin.type.SqlTypes;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static dev.trinopaimon.plugin.type.SqlLiterals.identifier;
import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/**
 * {@code "t$branch_name"}, and {@code $ro} and {@code $audit_log} of a table or branch. They are views of {@code t} that
 * run as their invoker, because only then does the engine apply the table's privileges, row filters and masks to them.
 */
public final class TableViews
{
    private static final String AUDIT_LOG = "audit_log";
    private static final Map<String, String> VERSIONS = ImmutableMap.of("ro", TableVersions.READ_OPTIMIZED, AUDIT_LOG, TableVersions.AUDIT_LOG);

    private final Catalog catalog;
    private final String catalogName;

    @Inject
    TableViews(Catalog catalog, CatalogName catalogName)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.catalogName = catalogName.toString();
    }

    public static boolean covers(DerivedName name)
    {
        return name.suffix().map(VERSIONS::containsKey).orElse(true);
    }

    public Optional<ConnectorViewDefinition> find(ConnectorSession session, SchemaTableName name)
    {
        return DerivedName.parse(name).filter(TableViews::covers).flatMap(derived -> derived.load(catalog).map(table -> view(session, table, derived)));
    }

    private ConnectorViewDefinition view(ConnectorSession session, Table table, DerivedName name)
    {
        // The view's own query will not see the session's properties
        Optional<Snapshot> past = name.branch().isPresent() ? Optional.empty() : TableVersions.chosenBy(session, table);
        TableSchema schema = past.map(snapshot -> table.schema(snapshot.schemaId())).orElse(table.schema());
        List<ConnectorViewDefinition.ViewColumn> columns = new ArrayList<>();
        for (DataField field : Iterables.filter(schema.fields(), SqlTypes::isVisible)) {
            columns.add(new ConnectorViewDefinition.ViewColumn(CatalogNames.lowerCase(field.name()), SqlTypes.toSql(field.type()).getTypeId(), field.description()));
        }
        String selected = columns.stream().map(column -> identifier(column.getName())).collect(joining(", "));
        String from = "FROM %s.%s.%s FOR VERSION AS OF".formatted(identifier(catalogName), identifier(table.name().database()), identifier(table.name().table()));
        String branch = name.branch().isPresent() ? table.paths().branch() : "";
        String plain = "SELECT %s %s %s".formatted(selected, from, literal(branch));
        if (name.suffix().isEmpty()) {
            return view(plain, columns);
        }

        if (name.suffix().orElseThrow().equals(AUDIT_LOG)) {
            columns.addFirst(new ConnectorViewDefinition.ViewColumn("rowkind", ChangeScans.ROW_KIND.sqlType().getTypeId(), Optional.empty()));
            selected = identifier(ChangeScans.ROW_KIND.name()) + " AS rowkind, " + selected;
        }
        String version = past.map(snapshot -> String.valueOf(snapshot.id())).orElse(branch) + VERSIONS.get(name.suffix().orElseThrow());
        // The engine takes a literal version for a branch when it checks privileges, so this one is a cast
        String sql = "SELECT %s %s CAST(%s AS varchar)".formatted(selected, from, literal(version));
        // The unused query reads nothing, and makes the engine check the privileges on the branch too
        return view(branch.isEmpty() ? sql : "WITH privileges AS (%s) %s".formatted(plain, sql), columns);
    }

    private static ConnectorViewDefinition view(String sql, List<ConnectorViewDefinition.ViewColumn> columns)
    {
        return new ConnectorViewDefinition(sql, Optional.empty(), Optional.empty(), columns, Optional.empty(), Optional.empty(), true, ImmutableList.of());
    }

    private static String literal(String text)
    {
        return SqlLiterals.of(ScalarType.STRING, utf8Slice(text));
    }
}
