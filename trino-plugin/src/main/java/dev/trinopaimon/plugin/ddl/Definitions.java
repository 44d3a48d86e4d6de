package dev.trinopaimon.plugin.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.schema.rules.SchemaRules;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * Decides whether a table may be given a schema.
 */
final class Definitions
{
    private Definitions() {}

    static void checkNew(Table table)
    {
        refuse("create", table.semantics(), brokenRules(table));
        refuse("create", table.semantics(), unusableOptions(table));
    }

    /**
     * Ignores the problems that the table already has, such as a function that only another engine knows.
     */
    static void checkChange(Table before, Table after)
    {
        if (!before.schema().fields().equals(after.schema().fields())) {
            before.semantics().checkAllows(Operation.ALTER_COLUMNS);
        }
        refuse("alter", after.semantics(), newProblems(before, after, Definitions::brokenRules));
        refuse("alter", after.semantics(), newProblems(before, after, Definitions::unusableOptions));
    }

    private static List<String> newProblems(Table before, Table after, Function<Table, List<String>> check)
    {
        List<String> problems = new ArrayList<>(check.apply(after));
        if (!problems.isEmpty()) {
            problems.removeAll(check.apply(before));
        }
        return problems;
    }

    private static List<String> brokenRules(Table table)
    {
        List<String> problems = new ArrayList<>(SchemaRules.problems(table.schema()));
        for (TableOption<String> option : ImmutableList.of(CoreOptions.FALLBACK_BRANCH, CoreOptions.PRIMARY_BRANCH)) {
            String branch = table.options().find(option).orElse("");
            if (!branch.isBlank() && (branch.contains("/") || table.loadBranch(branch).isEmpty())) {
                problems.add("%s names the branch '%s', which does not exist".formatted(OptionTable.describe(option.key()), branch));
            }
        }
        return problems;
    }

    /**
     * What the merge engine and the file writers object to. Invalid values are left out, or the first would hide the rest.
     */
    private static List<String> unusableOptions(Table table)
    {
        // Kinds of index that only other engines write may still be declared for them
        TableFiles checked = table.withSchema(table.schema().withOptions(Maps.filterKeys(table.options().withoutInvalid().values(), key -> !key.startsWith("file-index.")))).files();
        List<String> problems = new ArrayList<>();
        for (Consumer<TableFiles> check : ImmutableList.<Consumer<TableFiles>>of(files -> MergeEngines.validate(files.semantics()), RollingFileWriter::checkWritable)) {
            try {
                check.accept(checked);
            }
            catch (TrinoException e) {
                problems.add(e.getMessage());
            }
        }
        return problems;
    }

    private static void refuse(String action, TableSemantics table, List<String> problems)
    {
        if (!problems.isEmpty()) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot %s table %s: %s".formatted(action, table.name(), String.join("; ", problems)));
        }
    }
}
