package dev.trinopaimon.product.guarantees;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.row.Bytes;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.writer.testing.DirectoryImage;
import dev.trinopaimon.writer.testing.Fault;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.PaimonAudit;
import io.trino.Session;
import io.trino.testing.QueryFailedException;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static java.lang.Math.toIntExact;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.util.Files.delete;

/**
 * Fails the I/O operations of one SQL statement in turn, each time from the same files. What a fault leaves is judged by
 * Paimon and by a catalog that took no part, as a restarted server would see it.
 */
final class FaultSweep
{
    private static final Pattern DECISIVE = Pattern.compile("(publish|renameDirectory) .*|deleteFile .*/(snapshot-\\d+|tag-.*)|replace .*/(consumer-.*|_SUCCESS)");

    private static final Pattern MOVE_BACK = Pattern.compile("If the table is missing, move its old files from file://(\\S+) back to file://(\\S+)\\. Otherwise delete them");

    private final SharedCluster cluster = SharedCluster.get();
    private final WatchedCatalog catalog = WatchedCatalog.get();
    private final String schema = SharedCluster.uniqueName("faults");
    private final Session session = Session.builder(cluster.session()).setSchema(schema).build();
    private final OracleTable table = cluster.oracle().table(schema, "t");
    private final Path outside = table.directory().resolveSibling("outside");
    private final FaultyStatement statement;
    private final String sql;
    private final Tally tally;
    private final DirectoryImage start;
    private final List<String> rowsBefore;
    private final List<String> operations = new CopyOnWriteArrayList<>();

    private final Set<List<String>> recoveredLayouts = new HashSet<>();

    FaultSweep(FaultyStatement statement, Tally tally)
    {
        this.statement = statement;
        this.tally = tally;
        cluster.execute("CREATE SCHEMA " + schema);
        statement.setup().forEach(this::prepare);
        this.sql = fillIn(statement.sql());
        this.start = DirectoryImage.of(table.directory().getParent());
        this.rowsBefore = rowsByPaimon();
        statement.effect().ifPresent(effect -> assertThat(table.paimon()).matches(effect.negate()));

        WatchedCatalog.Result result = catalog.run(schema, sql, (name, operation) -> {
            operations.add(name);
            return operation.run();
        });
        assertThat(result.error()).as(result.message()).isEmpty();
        assertThat(rowsByPaimon()).isEqualTo(statement.rowsAfter());
    }

    private void prepare(String step)
    {
        if (step.equals(FaultyStatement.LOSE_NEWEST_FILE)) {
            String path = (String) cluster.execute(session, "SELECT max_by(file_path, creation_time) FROM \"t$files\"").getOnlyValue();
            assertThat(new File(URI.create(path)).delete()).isTrue();
        }
        else {
            cluster.execute(session, fillIn(step));
        }
    }

    private String fillIn(String text)
    {
        if (text.contains(FaultyStatement.FIRST_COMMIT_TIME)) {
            return text.replace(FaultyStatement.FIRST_COMMIT_TIME, "from_unixtime_nanos(%s000000)".formatted(table.paimon().snapshot(1).timeMillis()));
        }
        return text.replace(FaultyStatement.OUTSIDE_DIRECTORY, outside.toString());
    }

    void atEveryStep()
    {
        for (Fault.Kind kind : Fault.Kind.values()) {
            // The number of steps can vary with the timing of threads
            int step = 0;
            while (strike(kind, _ -> true, step)) {
                step++;
            }
        }
    }

    /**
     * Strikes in each way at the last step that changes what readers see, and at two random steps.
     */
    void atSomeSteps(Random random)
    {
        for (Fault.Kind kind : EnumSet.complementOf(EnumSet.of(Fault.Kind.BEFORE_EFFECT))) {
            // Counted among its like, whose number does not vary
            assertThat(strike(kind, DECISIVE.asMatchPredicate(), toIntExact(operations.stream().filter(kind::strikes).filter(DECISIVE.asMatchPredicate()).count()) - 1)).isTrue();
        }
        for (Fault.Kind kind : ImmutableList.of(Fault.Kind.BEFORE_EFFECT, random.nextBoolean() ? Fault.Kind.AFTER_EFFECT : Fault.Kind.CRASH)) {
            strike(kind, _ -> true, random.nextInt(toIntExact(operations.stream().filter(kind::strikes).count())));
        }
    }

    private boolean strike(Fault.Kind kind, Predicate<String> counted, int step)
    {
        catalog.whilePaused(start::restore);
        Fault fault = new Fault(kind, step);
        WatchedCatalog.Result result = catalog.run(schema, sql, (name, operation) -> counted.test(name) || fault.struck().isPresent() ? fault.around(name, operation) : operation.run());
        if (fault.struck().isEmpty()) {
            assertThat(result.error()).as(result.message()).isEmpty();
            return false;
        }
        Faults.Outcome outcome = result.error()
                .map(code -> code.equals(PAIMON_COMMIT_UNKNOWN.toErrorCode()) ? Faults.Outcome.UNKNOWN : Faults.Outcome.FAILED)
                .orElse(Faults.Outcome.SUCCEEDED);
        try {
            // A view whose schema cannot be read counts as a broken table, so that DROP TABLE can remove it
            if (!result.message().contains("Materialized view 'watched.%s.t' does not exist".formatted(schema))) {
                result.error().ifPresent(code -> assertThat(code.getName()).startsWith("PAIMON_"));
            }
            result.error().ifPresent(Faults::assertBlamesNoFile);
            followAdvice(result.message());
            List<String> rows = checkReport(outcome);
            // Many faults leave the same files, and statements are what takes the time
            if (recoveredLayouts.add(layout())) {
                assertThat(rowsByTrino()).as("Trino's rows against Paimon's").isEqualTo(rows);
                checkRecovery(rows);
                tally.add("faults: distinct states recovered from");
            }
        }
        catch (RuntimeException | AssertionError e) {
            throw new AssertionError("%s: %s at step %s (%s), reported as %s %s".formatted(statement.name(), kind, step, fault.struck().orElseThrow(), outcome, result.message()), e);
        }
        tally.add("faults in " + statement.name());
        tally.add("faults reported as " + outcome);
        return true;
    }

    /**
     * The files that are there, whatever the random parts of new names.
     */
    private List<String> layout()
    {
        Map<Path, Bytes> files = new HashMap<>();
        catalog.whilePaused(() -> files.putAll(DirectoryImage.of(start.directory()).files()));
        return files.entrySet().stream()
                .map(file -> file.getValue().equals(start.files().get(file.getKey()))
                        ? file.getKey().toString()
                        : file.getKey().toString().replaceAll("(\\d{13}-)?[0-9a-f-]{36}", "*") + (file.getValue().slice().length() == 0 ? " empty" : " new"))
                .sorted()
                .toList();
    }

    /**
     * A replacement and a new branch take several steps, and their errors say what a failure between them leaves.
     */
    private void followAdvice(String message)
    {
        Matcher move = MOVE_BACK.matcher(message);
        if (move.find()) {
            File oldFiles = new File(move.group(1));
            if (Files.exists(table.directory())) {
                delete(oldFiles);
            }
            else {
                assertThat(oldFiles.renameTo(new File(move.group(2)))).isTrue();
            }
        }
        if (message.contains("Branch 'past' may be half created: drop it")) {
            cluster.execute(session, "DROP BRANCH IF EXISTS past IN TABLE t");
        }
        if (message.contains("may see the new columns without values until Trino next changes the table") && table.open().schema().id() < table.paimon().schema().id()) {
            assertThat(rowsByTrino()).isEqualTo(rowsBefore);
            cluster.execute(session, "COMMENT ON TABLE t IS 'changed'");
        }
    }

    private List<String> checkReport(Faults.Outcome outcome)
    {
        List<String> rows = rowsByPaimon();
        assertThat(rows).isIn(switch (outcome) {
            case SUCCEEDED -> ImmutableList.of(statement.rowsAfter());
            case FAILED -> ImmutableList.of(rowsBefore);
            case UNKNOWN -> ImmutableList.of(rowsBefore, statement.rowsAfter());
        });
        // Such a statement that fails may have done some of its steps
        if (outcome == Faults.Outcome.SUCCEEDED || (outcome == Faults.Outcome.FAILED && statement.recovery() != FaultyStatement.Recovery.REPEAT)) {
            statement.effect().ifPresent(effect -> assertThat(effect.test(table.paimon())).as("took effect").isEqualTo(outcome == Faults.Outcome.SUCCEEDED));
        }
        return rows;
    }

    private void checkRecovery(List<String> rows)
    {
        boolean exists = !rows.equals(FaultyStatement.NO_TABLE);
        List<String> expected = switch (statement.recovery()) {
            case NEXT_WRITE -> exists ? rows : ImmutableList.of();
            case REPEAT -> {
                // A branch that exists cannot be created again
                cluster.execute(session, sql.replace("CREATE BRANCH", "CREATE BRANCH IF NOT EXISTS"));
                yield checkReport(Faults.Outcome.SUCCEEDED);
            }
            case REFRESH -> cluster.oracle().table(schema, "s").read();
        };
        statement.nextWrite(exists).forEach(next -> cluster.execute(session, next));
        if (statement.recovery() == FaultyStatement.Recovery.REFRESH) {
            // The engine runs no procedure on a materialized view
            PaimonAudit.assertNoFileMissing(table);
        }
        else {
            checkOrphanRemoval();
        }

        List<String> now = table.read();
        assertThat(now.getLast()).startsWith("99|99");
        // The next write uncovers rows that were committed but hidden
        assertThat(now.subList(0, now.size() - 1)).isIn(expected, table.paimon().coreOptions().deletionVectorsEnabled() ? statement.rowsAfter() : expected);
    }

    private void checkOrphanRemoval()
    {
        if (rowsBefore.equals(FaultyStatement.MISSING_FILE)) {
            cluster.execute(session, "ALTER TABLE t EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
        }
        catalog.whilePaused(this::letDaysPass);
        cluster.execute(session, "ALTER TABLE t EXECUTE remove_orphan_files");
        PaimonAudit.assertNoFileMissingOrUnused(table);
        assertThat(DirectoryImage.of(start.directory()).files().keySet()).allMatch(file -> file.startsWith(table.directory()) || file.startsWith(outside));
    }

    private void letDaysPass()
    {
        try (Stream<Path> paths = Files.walk(start.directory())) {
            for (Path path : paths.toList().reversed()) {
                Files.setLastModifiedTime(path, FileTime.fromMillis(0));
                // The name of a staged table holds its time
                Files.move(path, path.resolveSibling(path.getFileName().toString().replaceFirst("^(new|dropped)-\\d+-", "$1-0-")));
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> rowsByPaimon()
    {
        try {
            return cluster.oracle().catalog().listTables(schema).contains("t") ? table.read() : FaultyStatement.NO_TABLE;
        }
        catch (org.apache.paimon.catalog.Catalog.DatabaseNotExistException e) {
            throw new IllegalStateException(e);
        }
        catch (RuntimeException e) {
            assertThat(Throwables.getCausalChain(e)).as("%s", e).anyMatch(FileNotFoundException.class::isInstance);
            return FaultyStatement.MISSING_FILE;
        }
    }

    private List<String> rowsByTrino()
    {
        try {
            return cluster.read(schema + ".t");
        }
        catch (QueryFailedException e) {
            if (e.getMessage().contains("remove_unexisting_files")) {
                return FaultyStatement.MISSING_FILE;
            }
            assertThat(e).hasMessageContaining("Table 'paimon.%s.t' does not exist", schema);
            return FaultyStatement.NO_TABLE;
        }
    }
}
