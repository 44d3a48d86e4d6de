package dev.trinopaimon.plugin.write;

import com.google.common.collect.Collections2;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;

import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;

/**
 * A writer's refusal of a statement, sent as a fragment. Were it thrown, the engine would drop the fragments of the
 * writers that have finished, and nobody would know of their files.
 */
public record Refusal(StandardErrorCode code, String message)
{
    private static final JsonCodec<Refusal> CODEC = JsonCodec.jsonCodec(Refusal.class);
    // No JSON document starts with it
    private static final char MARK = '!';

    static Optional<Refusal> of(Throwable failure)
    {
        return Stream.of(StandardErrorCode.CONSTRAINT_VIOLATION, StandardErrorCode.NOT_SUPPORTED, StandardErrorCode.TRANSACTION_CONFLICT)
                .filter(code -> failure instanceof TrinoException exception && exception.getErrorCode().equals(code.toErrorCode()))
                .map(code -> new Refusal(code, failure.getMessage()))
                .findAny();
    }

    /**
     * Deletes the files of all fragments and throws, if one of them is a refusal.
     */
    static void throwIfAny(Table table, Collection<Slice> fragments)
    {
        Optional<Slice> fragment = fragments.stream().filter(Refusal::isRefusal).findFirst();
        if (fragment.isEmpty()) {
            return;
        }
        new Committer(table, CommitHooks.NONE).discard(BucketChange.fromFragments(Collections2.filter(fragments, other -> !isRefusal(other))));
        Refusal refusal = CODEC.fromJson(fragment.orElseThrow().toStringUtf8().substring(1));
        throw new TrinoException(refusal.code(), refusal.message());
    }

    Slice toFragment()
    {
        return utf8Slice(MARK + CODEC.toJson(this));
    }

    private static boolean isRefusal(Slice fragment)
    {
        return fragment.getByte(0) == MARK;
    }
}
