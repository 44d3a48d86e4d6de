package dev.trinopaimon.plugin.history;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.plugin.handle.DerivedName;
import dev.trinopaimon.plugin.handle.TableVersions;
import dev.trinopaimon.plugin.scan.ChangeScans;
import dev.trinopaimon.plugin.type.SqlLiterals;
import dev.trinopaimon.plugin.type.SqlTypes;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static dev.trinopaimon.plugin.type.SqlLiterals.identifier;
import static io.airlift.slice.Slices.utf8Slice;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/**
 * {@code "t$branch_name"}, and {@code $ro}, {@code $audit_log}, {@code $binlog} and {@code $row_tracking} of a table or branch.
 * They are views of {@code t} that run as their invoker, because only then does the engine apply the table's privileges, row
 * filters and masks to them.
 */
public final class TableViews
{
    private static final String AUDIT_LOG = "audit_log";
    private static final String BINLOG = "binlog";
    private static final String ROW_TRACKING = "row_tracking";
    private static final Map<String, String> VERSIONS = ImmutableMap.of(
            "ro", TableVersions.READ_OPTIMIZED,
            AUDIT_LOG, TableVersions.AUDIT_LOG,
            BINLOG, TableVersions.AUDIT_LOG,
            ROW_TRACKING, TableVersions.ROWS);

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
        List<Output> own = schema.fields().stream().filter(SqlTypes::isVisible).map(Output::of).toList();
        String from = "FROM %s.%s.%s FOR VERSION AS OF".formatted(identifier(catalogName), identifier(table.name().database()), identifier(table.name().table()));
        String branch = name.branch().isPresent() ? table.paths().branch() : "";
        String plain = "SELECT %s %s %s".formatted(select(own), from, literal(branch));
        if (name.suffix().isEmpty()) {
            return view(plain, own);
        }
        Stream<Output> rowKind = Stream.of(new Output("rowkind", identifier(ChangeScans.ROW_KIND.name()), ChangeScans.ROW_KIND.sqlType(), Optional.empty()));
        List<Output> outputs = switch (name.suffix().orElseThrow()) {
            case AUDIT_LOG -> Stream.concat(rowKind, own.stream()).toList();
            case BINLOG -> Stream.concat(rowKind, own.stream().map(Output::inArray)).toList();
            case ROW_TRACKING -> {
                if (!table.semantics().under(schema).tracksRows()) {
                    throw TableErrors.unsupported(table.name(), "read the row ids of", "it was created without option '%s'".formatted(ColumnFileOptions.ROW_TRACKING.key()));
                }
                yield Stream.concat(own.stream(), SystemFields.ROW_TRACKING.stream().map(Output::of)).toList();
            }
            default -> own;
        };
        String version = past.map(snapshot -> String.valueOf(snapshot.id())).orElse(branch) + VERSIONS.get(name.suffix().orElseThrow());
        // The engine takes a literal version for a branch when it checks privileges, so this one is a cast
        String sql = "SELECT %s %s CAST(%s AS varchar)".formatted(select(outputs), from, literal(version));
        // The unused query reads nothing, and makes the engine check the privileges on the branch too
        return view(branch.isEmpty() ? sql : "WITH privileges AS (%s) %s".formatted(plain, sql), outputs);
    }

    private static String select(List<Output> outputs)
    {
        return outputs.stream().map(output -> output.expression() + " AS " + identifier(output.name())).collect(joining(", "));
    }

    private static ConnectorViewDefinition view(String sql, List<Output> outputs)
    {
        List<ConnectorViewDefinition.ViewColumn> columns = outputs.stream().map(output -> new ConnectorViewDefinition.ViewColumn(output.name(), output.type().getTypeId(), output.comment())).toList();
        return new ConnectorViewDefinition(sql, Optional.empty(), Optional.empty(), columns, Optional.empty(), Optional.empty(), true, ImmutableList.of());
    }

    private static String literal(String text)
    {
        return SqlLiterals.of(ScalarType.STRING, utf8Slice(text));
    }

    private record Output(String name, String expression, Type type, Optional<String> comment)
    {
        static Output of(DataField field)
        {
            String name = CatalogNames.lowerCase(field.name());
            return new Output(name, identifier(name), SqlTypes.toSql(field.type()), field.description());
        }

        Output inArray()
        {
            return new Output(name, "ARRAY[%s]".formatted(expression), new ArrayType(type), comment);
        }
    }
}
