package dev.trinopaimon.plugin.procedure;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.plugin.config.PaimonConfig;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.procedure.Procedure;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * {@code system.register_table} and {@code system.unregister_table}.
 */
public final class RegistrationProcedures
{
    private final Catalog catalog;
    private final boolean mayRegister;

    @Inject
    RegistrationProcedures(Catalog catalog, PaimonConfig config)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.mayRegister = config.isRegisterTableEnabled();
    }

    public Set<Procedure> all()
    {
        return ImmutableSet.of(procedure("register_table", "register", "SCHEMA_NAME", "TABLE_NAME", "TABLE_LOCATION"), procedure("unregister_table", "unregister", "SCHEMA_NAME", "TABLE_NAME"));
    }

    public void register(ConnectorAccessControl accessControl, String schema, String table, String location)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            SchemaTableName name = new SchemaTableName(given("schema_name", schema), given("table_name", table));
            if (!mayRegister) {
                throw new TrinoException(PERMISSION_DENIED, "Cannot register table %s: the catalog property paimon.register-table-procedure.enabled is not set".formatted(name));
            }
            accessControl.checkCanCreateTable(null, name, ImmutableMap.of());
            CatalogNames.checkNewTable(name.getTableName());
            String database = catalog.findDatabase(name.getSchemaName()).orElseThrow(() -> new SchemaNotFoundException(name.getSchemaName()));
            if (catalog.findTable(database, name.getTableName()).isPresent() || !catalog.registerTable(new TableName(database, name.getTableName()), parse(given("table_location", location)))) {
                throw new TrinoException(TABLE_ALREADY_EXISTS, "Table %s already exists".formatted(name));
            }
        }
    }

    public void unregister(ConnectorAccessControl accessControl, String schema, String table)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            SchemaTableName name = new SchemaTableName(given("schema_name", schema), given("table_name", table));
            accessControl.checkCanDropTable(null, name);
            catalog.unregisterTable(catalog.findTable(name.getSchemaName(), name.getTableName()).filter(stored -> !catalog.isForeignTable(stored)).orElseThrow(() -> new TableNotFoundException(name)));
        }
    }

    private Procedure procedure(String name, String method, String... arguments)
    {
        MethodType type = MethodType.methodType(void.class, Collections.nCopies(arguments.length, String.class)).insertParameterTypes(0, ConnectorAccessControl.class);
        try {
            return new Procedure("system", name, Stream.of(arguments).map(argument -> new Procedure.Argument(argument, VARCHAR)).toList(), MethodHandles.lookup().bind(this, method, type));
        }
        catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Location parse(String location)
    {
        try {
            return Locations.parseDirectory(location.strip());
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Invalid argument 'table_location': " + e.getMessage(), e);
        }
    }

    private static String given(String argument, String value)
    {
        if (Strings.isNullOrEmpty(value)) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "Invalid argument '%s': it must not be null or empty".formatted(argument));
        }
        return value;
    }
}
