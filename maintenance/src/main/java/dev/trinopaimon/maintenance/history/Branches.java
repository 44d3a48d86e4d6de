package dev.trinopaimon.maintenance.history;

import com.google.common.base.CharMatcher;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.RetainedFiles;
import dev.trinopaimon.maintenance.expire.StartTags;
import dev.trinopaimon.reader.scan.TableScan;
import dev.trinopaimon.writer.WriteSupport;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static java.util.Objects.requireNonNull;

/**
 * Creates and drops the branches of a table.
 */
public final class Branches
{
    private final Table main;

    public Branches(Table main)
    {
        this.main = requireNonNull(main, "main is null");
    }

    /**
     * Starts a branch at the latest snapshot of another.
     */
    public void create(String name, Table source)
    {
        create(name, source, Optional.empty());
    }

    /**
     * @param tag of the source, at which the branch starts instead, with the columns of that time
     */
    public void create(String name, Table source, Optional<String> tag)
    {
        WriteSupport.checkChangeable(source);
        checkName(name);
        if (main.snapshotServer().isPresent() && !source.paths().equals(main.paths())) {
            throw TableErrors.unsupported(main.name(), "create branch '%s' of".formatted(name), "a REST catalog starts branches only from main");
        }
        Tags tags = new Tags(source);
        Optional<Tag> start = tag.map(tags::get).map(Tag::snapshot).or(source.snapshots()::latest).map(snapshot -> tags.createLasting(StartTags.nameFor(name), snapshot.id()));
        long lastSchemaId = tag.flatMap(_ -> start).map(held -> held.snapshot().schemaId()).orElse(Long.MAX_VALUE);
        main.snapshotServer().ifPresentOrElse(server -> server.createBranch(main, name, start.map(Tag::name)), () -> writeBranch(name, source, start, lastSchemaId));
    }

    private void writeBranch(String name, Table source, Optional<Tag> start, long lastSchemaId)
    {
        Table branch = new Table(main.environment(), main.name(), new TablePaths(main.paths().root(), name), source.schema());
        try {
            if (start.isPresent()) {
                checkNew(name, new TagStore(branch.files()).publish(start.orElseThrow()) && branch.snapshots().publish(Optional.empty(), start.orElseThrow().snapshot()));
            }
            // The first schema makes the branch visible, and must be the one in force
            for (long id : source.schemas().ids().reversed().stream().filter(candidate -> candidate <= lastSchemaId).toList()) {
                checkNew(name, branch.schemas().publish(source.schemas().read(id)));
            }
        }
        catch (IOException e) {
            throw halfCreated(name, TableErrors.writeFailure(main.name(), branch.paths().snapshotDirectory(), e));
        }
        catch (TrinoException e) {
            throw e.getErrorCode().equals(ALREADY_EXISTS.toErrorCode()) ? e : halfCreated(name, e);
        }
    }

    private static TrinoException halfCreated(String name, TrinoException failure)
    {
        return new TrinoException(failure::getErrorCode, "%s. Branch '%s' may be half created: drop it before you create it again".formatted(failure.getRawMessage(), name), failure);
    }

    /**
     * Files that only this branch used become orphans.
     */
    public void drop(String name)
    {
        if (name.equals(TableName.MAIN_BRANCH)) {
            throw TableErrors.unsupported(main.name(), "drop branch 'main' of", "it is the table itself");
        }
        TableScan.otherBranchOption(main.files()).filter(option -> name.equals(main.options().values().get(option))).ifPresent(option -> {
            throw TableErrors.unsupported(main.name(), "drop branch '%s' of".formatted(name), "option '%s' names it".formatted(option));
        });
        Table branch = new Table(main.environment(), main.name(), new TablePaths(main.paths().root(), name), main.schema());
        RetainedFiles.checkKnowable(main);
        BranchStore branches = new BranchStore(main);
        if (main.snapshotServer().isPresent() && branches.hasNestedBranch(name)) {
            throw TableErrors.unsupported(main.name(), "drop branch '%s' of".formatted(name), "the catalog would also delete the branches named '%s/...'. Drop those first".formatted(name));
        }
        Map<Table, Tag> startTags = StartTagMoves.handOver(branch);
        main.snapshotServer().ifPresent(server -> server.dropBranch(main, name));
        branches.delete(name);
        startTags.forEach((holder, tag) -> new Tags(holder).drop(tag.name()));
    }

    private void checkName(String name)
    {
        if (!TagStore.isValidName(StartTags.nameFor(name)) || name.isBlank() || CharMatcher.anyOf("/$:").matchesAnyOf(name) || name.chars().allMatch(Character::isDigit)) {
            throw new TrinoException(INVALID_ARGUMENTS, "Cannot create branch '%s' of table %s: a name must not be blank, a number or very long, nor hold slashes, '$', ':' or control characters".formatted(name, main.name()));
        }
        checkNew(name, !name.equalsIgnoreCase(TableName.MAIN_BRANCH) && new BranchStore(main).names().stream().noneMatch(name::equalsIgnoreCase));
        if (new TagStore(main.files()).find(name).isPresent()) {
            throw new TrinoException(ALREADY_EXISTS, "Cannot create branch '%s': table %s has a tag of that name".formatted(name, main.name()));
        }
    }

    private void checkNew(String name, boolean isNew)
    {
        if (!isNew) {
            throw new TrinoException(ALREADY_EXISTS, "Table %s already has a branch '%s'".formatted(main.name(), name));
        }
    }
}
