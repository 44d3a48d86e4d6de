package dev.trinopaimon.product;

import com.google.common.collect.ImmutableList;

import java.util.List;

/**
 * Options for the JVMs that tests start. They live briefly and share few cores, so starting fast counts most.
 */
public final class JvmOptions
{
    private static final List<String> QUICK_START = ImmutableList.of(
            // Only Linux knows huge pages, which spare a virtual machine most of its page faults
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseTransparentHugePages",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-XX:-UseG1GC",
            "-XX:+UseSerialGC",
            "-Xms256m");

    private JvmOptions() {}

    /**
     * @param more later options override earlier ones
     */
    public static List<String> quickStart(String... more)
    {
        return ImmutableList.<String>builder().addAll(QUICK_START).add(more).build();
    }
}
