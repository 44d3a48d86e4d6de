package dev.trinopaimon.plugin.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.KnownOptions;
import dev.trinopaimon.format.schema.rules.SchemaRules;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * Decides whether a table may be given a schema.
 */
final class Definitions
{
    private Definitions() {}

    static void checkNew(Table table)
    {
        refuse("create", table, problems(table));
    }

    /**
     * Ignores the problems that the table already has, such as a function that only another engine knows.
     */
    static void checkChange(Table before, Table after)
    {
        List<String> problems = new ArrayList<>(problems(after));
        if (!problems.isEmpty()) {
            problems.removeAll(problems(before));
        }
        refuse("alter", after, problems);
    }

    private static List<String> problems(Table table)
    {
        List<String> problems = new ArrayList<>(SchemaRules.problems(table.schema()));
        for (String key : ImmutableList.of(CoreOptions.FALLBACK_BRANCH.key(), CoreOptions.PRIMARY_BRANCH.key())) {
            String branch = table.schema().options().getOrDefault(key, "");
            if (!branch.isBlank() && (branch.contains("/") || table.loadBranch(branch).isEmpty())) {
                problems.add("%s names the branch '%s', which does not exist".formatted(KnownOptions.describe(key), branch));
            }
        }
        if (problems.isEmpty()) {
            try {
                MergeEngines.validate(table);
                // Kinds of index that only other engines write may still be declared for them
                RollingFileWriter.checkWritable(table.withSchema(table.schema().withOptions(Maps.filterKeys(table.schema().options(), key -> !key.startsWith("file-index.")))));
            }
            catch (TrinoException e) {
                problems.add(e.getMessage());
            }
        }
        return problems;
    }

    private static void refuse(String action, Table table, List<String> problems)
    {
        if (!problems.isEmpty()) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot %s table %s: %s".formatted(action, table.name(), String.join("; ", problems)));
        }
    }
}
