package dev.trinopaimon.plugin.history;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.DerivedName;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.scan.ChangeScans;
import dev.trinopaimon.plugin.system.TableAccess;
import dev.trinopaimon.plugin.type.SqlTypes;
import io.airlift.slice.Slice;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaRoutineName;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableFunctionApplicationResult;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.function.table.ReturnTypeSpecification.GenericTable.GENERIC_TABLE;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * {@code system.table_changes}, which the optimizer turns into a scan.
 */
public final class TableChangesFunction
        extends AbstractConnectorTableFunction
{
    public static final SchemaRoutineName NAME = new SchemaRoutineName("system", "table_changes");

    private static final String SCHEMA = "SCHEMA_NAME";
    private static final String TABLE = "TABLE_NAME";
    private static final String MODE = "INCREMENTAL_BETWEEN_SCAN_MODE";
    private static final String VERSIONS = "INCREMENTAL_BETWEEN";
    private static final String TIMES = "INCREMENTAL_BETWEEN_TIMESTAMP";

    private final Catalog catalog;

    public record Call(PaimonTableHandle scan, List<PaimonColumnHandle> columns)
            implements ConnectorTableFunctionHandle
    {
        public TableFunctionApplicationResult<ConnectorTableHandle> toScan()
        {
            return new TableFunctionApplicationResult<>(scan, ImmutableList.<ColumnHandle>copyOf(columns));
        }
    }

    @Inject
    TableChangesFunction(Catalog catalog)
    {
        super(NAME.getSchemaName(), NAME.getRoutineName(), specifications(), GENERIC_TABLE, "The rows that changed between two snapshots, tags or times");
        this.catalog = requireNonNull(catalog, "catalog is null");
    }

    @Override
    public TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            SchemaTableName name = new SchemaTableName(required(arguments, SCHEMA), required(arguments, TABLE));
            Table table = DerivedName.parse(name).filter(derived -> derived.suffix().isEmpty())
                    .orElse(new DerivedName(name, Optional.empty(), Optional.empty()))
                    .load(catalog)
                    .orElseThrow(() -> new TableNotFoundException(name));
            // Before the range is resolved, whose errors describe the table's history
            TableAccess.checkCanReadUnrestricted(accessControl, table.files(), table.schema().fields(), "table_changes");

            ChangeRanges ranges = new ChangeRanges(table, text(arguments, MODE).orElse("auto"));
            Optional<String> versions = text(arguments, VERSIONS);
            Optional<String> times = text(arguments, TIMES);
            if (versions.isPresent() == times.isPresent()) {
                throw ranges.invalid("give exactly one of incremental_between and incremental_between_timestamp");
            }
            PaimonTableHandle scan = versions.map(ranges::betweenVersions).orElseGet(() -> ranges.betweenTimes(times.orElseThrow()));
            TableFiles scanned = scan.table().open(table.environment()).files();
            if (scanned.schema().id() != table.schema().id()) {
                TableAccess.checkCanReadUnrestricted(accessControl, scanned, scanned.schema().fields(), "table_changes");
            }

            List<PaimonColumnHandle> columns = Stream.concat(
                            scanned.schema().fields().stream().filter(SqlTypes::isVisible).map(PaimonColumnHandle::of),
                            Stream.of(ChangeScans.CHANGE_TYPE, ChangeScans.CHANGE_SNAPSHOT_ID))
                    .collect(toImmutableList());
            return TableFunctionAnalysis.builder()
                    .returnedType(new Descriptor(Lists.transform(columns, column -> new Descriptor.Field(CatalogNames.lowerCase(column.name()), Optional.of(column.sqlType())))))
                    .handle(new Call(scan, columns))
                    .build();
        }
    }

    private static List<ArgumentSpecification> specifications()
    {
        return ImmutableList.of(argument(SCHEMA).build(), argument(TABLE).build(), argument(MODE).defaultValue(null).build(), argument(VERSIONS).defaultValue(null).build(), argument(TIMES).defaultValue(null).build());
    }

    private static ScalarArgumentSpecification.Builder argument(String name)
    {
        return ScalarArgumentSpecification.builder().name(name).type(VARCHAR);
    }

    private static String required(Map<String, Argument> arguments, String name)
    {
        return text(arguments, name).orElseThrow(() -> new TrinoException(INVALID_FUNCTION_ARGUMENT, name.toLowerCase(ENGLISH) + " must not be null or empty"));
    }

    private static Optional<String> text(Map<String, Argument> arguments, String name)
    {
        return Optional.ofNullable((Slice) ((ScalarArgument) arguments.get(name)).getValue()).map(Slice::toStringUtf8).filter(value -> !value.isEmpty());
    }
}
