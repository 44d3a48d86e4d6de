package dev.trinopaimon.plugin.procedure;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The row that a job emits, which reaches the coordinator as a fragment.
 */
record JobResult(int index, String result)
{
    static JobResult fromSlice(Slice slice)
    {
        return new JobResult(slice.getInt(0), slice.toString(Integer.BYTES, slice.length() - Integer.BYTES, UTF_8));
    }

    Slice toSlice()
    {
        Slice text = utf8Slice(result);
        Slice slice = Slices.allocate(Integer.BYTES + text.length());
        slice.setInt(0, index);
        slice.setBytes(Integer.BYTES, text);
        return slice;
    }
}
