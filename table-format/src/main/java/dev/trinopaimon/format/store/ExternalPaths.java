package dev.trinopaimon.format.store;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.options.ExternalPathOptions;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.storage.TableLocation;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Chooses the place of each new data file of a table that keeps them outside its folder.
 */
public final class ExternalPaths
{
    // Object stores spread their load by key prefix, so these folders come from a hash of the file's name
    private static final int ENTROPY_BITS = 20;
    private static final Pattern ENTROPY_FOLDERS = Pattern.compile("(.{4})(.{4})(.{4})(.{8})");

    private final DataPaths paths;
    private final List<Location> roots;
    private final List<Integer> weights;
    private final boolean addsEntropy;

    private ExternalPaths(DataPaths paths, List<Location> roots, List<Integer> weights, boolean addsEntropy)
    {
        this.paths = paths;
        this.roots = roots;
        this.weights = weights;
        this.addsEntropy = addsEntropy;
    }

    /**
     * Returns empty if new files go into the table's own folder.
     */
    public static Optional<ExternalPaths> of(TableFiles table)
    {
        TableOptions options = table.options();
        ExternalPathOptions.PathChoice choice = options.get(ExternalPathOptions.STRATEGY);
        if (choice == ExternalPathOptions.PathChoice.NONE || options.find(ExternalPathOptions.EXTERNAL_PATHS).orElse(ImmutableList.of()).isEmpty()) {
            return Optional.empty();
        }
        List<Location> roots = options.find(ExternalPathOptions.EXTERNAL_PATHS, texts -> texts.stream().map(String::strip).map(Locations::parseDirectory).toList()).orElseThrow();
        if (choice == ExternalPathOptions.PathChoice.SPECIFIC_FS) {
            String scheme = options.find(ExternalPathOptions.SPECIFIC_SCHEME).orElse("").strip();
            roots = roots.stream().filter(root -> root.scheme().orElseThrow().equalsIgnoreCase(scheme)).toList();
            check(table, !roots.isEmpty(), ExternalPathOptions.SPECIFIC_SCHEME, "it must be the scheme of one of the external paths");
        }
        List<Integer> weights = options.find(ExternalPathOptions.WEIGHTS).filter(_ -> choice == ExternalPathOptions.PathChoice.WEIGHT_ROBIN).orElse(Collections.nCopies(roots.size(), 1));
        check(table, weights.size() == roots.size(), ExternalPathOptions.WEIGHTS, "it must have one weight for each external path");
        return Optional.of(new ExternalPaths(table.dataPaths(), roots, weights, choice == ExternalPathOptions.PathChoice.ENTROPY_INJECT));
    }

    /**
     * Fails for a path that the catalog may not reach. It sends no request.
     */
    public void checkReachable(TableLocation table)
    {
        for (Location root : roots) {
            try {
                table.fileSystem().newOutputFile(root.appendPath("bucket-0"));
            }
            catch (TrinoException e) {
                throw new TrinoException(e::getErrorCode, "Cannot write table %s with option '%s': %s".formatted(table.name(), ExternalPathOptions.EXTERNAL_PATHS.key(), e.getRawMessage()), e);
            }
        }
    }

    /**
     * Most writers make a single file, so the paths take turns by chance and not by count.
     */
    public Location newFile(BucketId bucket, String fileName)
    {
        long ticket = ThreadLocalRandom.current().nextLong(weights.stream().mapToLong(Integer::longValue).sum());
        int chosen = 0;
        while (ticket >= weights.get(chosen)) {
            ticket -= weights.get(chosen++);
        }
        Location directory = roots.get(chosen).appendPath(paths.relativeBucketPath(bucket));
        return TablePaths.child(addsEntropy ? directory.appendPath(entropy(fileName)) : directory, fileName);
    }

    private static String entropy(String fileName)
    {
        String bits = Integer.toBinaryString(Hashing.murmur3_32_fixed().hashString(fileName, UTF_8).asInt() | Integer.MIN_VALUE);
        return ENTROPY_FOLDERS.matcher(bits.substring(Integer.SIZE - ENTROPY_BITS)).replaceFirst("$1/$2/$3/$4");
    }

    private static void check(TableFiles table, boolean valid, TableOption<?> option, String rule)
    {
        if (!valid) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid option '%s' of table %s: %s".formatted(option.key(), table.name(), rule));
        }
    }
}
