package dev.trinopaimon.plugin.ddl;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import dev.trinopaimon.format.options.KnownOptions;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A core option of Paimon that has no documented property. apache/paimon-trino has a property for each, so those work here too.
 *
 * @param choices empty unless the option is an enumeration
 */
record OtherOption(String key, List<String> choices)
{
    static final Map<String, OtherOption> BY_PROPERTY = Maps.uniqueIndex(load(), option -> KnownOptions.propertyName(option.key()));

    /**
     * That plugin takes the name of a Java constant, which Paimon would not understand.
     */
    String paimonSpelling(String value)
    {
        return choices.stream().filter(choice -> choice.replace('_', '-').equalsIgnoreCase(value.replace('_', '-'))).findFirst().orElse(value);
    }

    private static List<OtherOption> load()
    {
        try {
            return Resources.readLines(Resources.getResource(OtherOption.class, "other-options.txt"), UTF_8).stream()
                    .map(Splitter.on(' ')::splitToList)
                    .map(words -> new OtherOption(words.getFirst(), words.subList(1, words.size())))
                    .collect(toImmutableList());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
