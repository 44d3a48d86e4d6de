package dev.trinopaimon.files.parquet;

import dev.trinopaimon.format.codec.EmbeddedChecksum;
import io.airlift.slice.Slice;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Parquet has checksums for pages only. Our files carry one for the footer as the build of their writer, because a tool
 * that rewrites a footer replaces that field, while it may keep the others.
 */
public final class FooterChecksum
{
    // Readers distrust statistics unless they can parse the writer's name
    private static final String PREFIX = "trino-paimon version 1.1.0 (build ";
    private static final String SUFFIX = ")";

    private FooterChecksum() {}

    public static String createdBy(String checksum)
    {
        return PREFIX + checksum + SUFFIX;
    }

    static boolean isOurs(String createdBy)
    {
        return createdBy.startsWith(PREFIX) && createdBy.endsWith(SUFFIX);
    }

    /**
     * @param tail the footer, its length and the magic number
     */
    static void verify(Slice tail, String createdBy)
    {
        if (isOurs(createdBy)) {
            checkArgument(EmbeddedChecksum.matches(tail, createdBy.substring(PREFIX.length(), createdBy.length() - SUFFIX.length())), "the checksum of its footer does not match");
        }
    }
}
