package dev.trinopaimon.plugin.handle;

import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import io.trino.spi.connector.SchemaTableName;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A name of the form {@code table[$branch_name][$suffix]}.
 */
public record DerivedName(SchemaTableName table, Optional<String> branch, Optional<String> suffix)
{
    private static final Pattern NAME = Pattern.compile("([^$]+)(?:\\$branch_([^$]+))?(?:\\$([^$]+))?");

    /**
     * Returns empty for a plain name.
     */
    public static Optional<DerivedName> parse(SchemaTableName name)
    {
        Matcher parts = NAME.matcher(name.getTableName());
        if (!parts.matches() || parts.group(1).equals(name.getTableName())) {
            return Optional.empty();
        }
        return Optional.of(new DerivedName(new SchemaTableName(name.getSchemaName(), parts.group(1)), Optional.ofNullable(parts.group(2)), Optional.ofNullable(parts.group(3))));
    }

    /**
     * Opens the table on the branch that the name has, or on main.
     */
    public Optional<Table> load(Catalog catalog)
    {
        return catalog.findTable(table.getSchemaName(), table.getTableName())
                .filter(name -> !catalog.isForeignTable(name))
                .flatMap(catalog::loadTable)
                .flatMap(main -> branch.isEmpty() ? Optional.of(main) : new BranchStore(main).findIgnoringCase(branch.orElseThrow()));
    }
}
