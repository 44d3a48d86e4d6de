package dev.trinopaimon.format.options;

import java.util.List;

import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_INT;
import static dev.trinopaimon.format.options.OptionTypes.TEXT;
import static dev.trinopaimon.format.options.OptionTypes.TEXTS;
import static dev.trinopaimon.format.options.OptionTypes.listOf;
import static dev.trinopaimon.format.options.OptionTypes.oneOf;

/**
 * The options that put data files outside the table's folder.
 */
public final class ExternalPathOptions
{
    public enum PathChoice
    {
        NONE,
        SPECIFIC_FS,
        ROUND_ROBIN,
        ENTROPY_INJECT,
        WEIGHT_ROBIN,
    }

    private static final OptionType<List<String>> LOCATIONS = TEXTS.whereNew(
            locations -> locations.stream().allMatch(location -> location.matches("[a-zA-Z][\\w+.-]*:/.*")),
            "expected locations with a scheme, such as 's3://bucket/folder'");

    public static final TableOption<List<String>> EXTERNAL_PATHS = TableOption.of("data-file.external-paths", LOCATIONS, "Folders for new data files, which no other table may use; needs a strategy");
    public static final TableOption<PathChoice> STRATEGY = TableOption.of("data-file.external-paths.strategy", oneOf(PathChoice.class), "none", "How a file gets its external path: none, round-robin, specific-fs, weight-robin or entropy-inject");
    public static final TableOption<String> SPECIFIC_SCHEME = TableOption.of("data-file.external-paths.specific-fs", TEXT, "Scheme of the external paths that specific-fs uses");
    public static final TableOption<List<Integer>> WEIGHTS = TableOption.of("data-file.external-paths.weights", listOf(POSITIVE_INT), "Share of each external path under weight-robin");

    private ExternalPathOptions() {}
}
