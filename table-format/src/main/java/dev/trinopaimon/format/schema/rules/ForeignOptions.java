package dev.trinopaimon.format.schema.rules;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.options.OptionValues;

import java.util.Map;
import java.util.function.Function;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Options that only other engines act on, but that Paimon parses whenever it opens a table.
 */
final class ForeignOptions
{
    static final Map<String, Function<String, ?>> PARSERS = ImmutableMap.of(
            "query-auth.enabled", OptionValues::parseBoolean,
            "read.batch-size", OptionValues::parseInt,
            "variant.shredding.adaptive.maxInferBufferRow", ForeignOptions::parsePositive,
            "variant.shredding.inferenceMode", ForeignOptions::parseInferenceMode,
            "variant.shredding.maxInferBufferRow", ForeignOptions::parsePositive,
            "variant.shredding.minFieldCardinalityRatio", ForeignOptions::parseRatio,
            "write.batch-memory", OptionValues::parseBytes,
            "write.batch-size", OptionValues::parseInt);

    private ForeignOptions() {}

    private static int parsePositive(String text)
    {
        int value = OptionValues.parseInt(text);
        checkArgument(value > 0, "it must be positive");
        return value;
    }

    private static double parseRatio(String text)
    {
        double value = OptionValues.parseDouble(text);
        checkArgument(value >= 0 && value <= 1, "it must be between 0 and 1");
        return value;
    }

    private static String parseInferenceMode(String text)
    {
        checkArgument(text.equalsIgnoreCase("per-file") || text.equalsIgnoreCase("adaptive"), "expected per-file or adaptive");
        return text;
    }
}
