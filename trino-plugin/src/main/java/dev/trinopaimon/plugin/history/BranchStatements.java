package dev.trinopaimon.plugin.history;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.history.Branches;
import dev.trinopaimon.maintenance.history.FastForward;
import dev.trinopaimon.maintenance.iceberg.IcebergMirror;
import dev.trinopaimon.plugin.handle.TableHandles;
import dev.trinopaimon.plugin.handle.TableVersions;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * CREATE, DROP, ALTER and SHOW BRANCHES. They see the table as it is now, whichever snapshot the session reads.
 */
public final class BranchStatements
{
    private static final String TAG = "tag";
    public static final List<PropertyMetadata<?>> PROPERTIES = ImmutableList.of(PropertyMetadata.stringProperty(TAG, "The tag at which the branch starts, in place of the latest snapshot", null, false));

    private final Catalog catalog;

    @Inject
    BranchStatements(Catalog catalog)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
    }

    public List<String> list(SchemaTableName name)
    {
        return catalog.findTable(name.getSchemaName(), name.getTableName()).flatMap(catalog::loadTable).stream()
                .flatMap(table -> Stream.concat(Stream.of(TableName.MAIN_BRANCH), new BranchStore(table).names().stream()))
                .collect(toImmutableList());
    }

    public void create(ConnectorTableHandle handle, String name, Optional<String> from, SaveMode saveMode, Map<String, Object> properties)
    {
        Table main = open(handle, TableName.MAIN_BRANCH);
        if (saveMode == SaveMode.REPLACE && new BranchStore(main).names().contains(name)) {
            throw TableErrors.unsupported(main.name(), "replace branch '%s' of".formatted(name), "drop it first");
        }
        new Branches(main).create(name, from.map(source -> open(handle, source)).orElse(main), Optional.ofNullable((String) properties.get(TAG)));
    }

    public void drop(ConnectorTableHandle handle, String name)
    {
        new Branches(open(handle, TableName.MAIN_BRANCH)).drop(name);
    }

    public void fastForward(ConnectorTableHandle handle, String behind, String ahead)
    {
        new FastForward(open(handle, behind), open(handle, ahead)).run();
        IcebergMirror.update(open(handle, behind));
    }

    private Table open(ConnectorTableHandle handle, String branch)
    {
        TableName name = TableHandles.storedName(handle);
        return TableVersions.branch(catalog.loadTable(name).orElseThrow(() -> new TableNotFoundException(new SchemaTableName(name.database(), name.table()))), branch);
    }
}
