package dev.trinopaimon.format.row;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.airlift.slice.Slice;

import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * An immutable byte string that compares by content.
 */
public final class Bytes
{
    private final Slice slice;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Bytes(byte[] bytes)
    {
        this.slice = wrappedBuffer(bytes.clone());
    }

    @JsonValue
    public byte[] toArray()
    {
        return slice.getBytes();
    }

    public Slice slice()
    {
        return slice;
    }

    @Override
    public boolean equals(Object other)
    {
        return other instanceof Bytes bytes && slice.equals(bytes.slice);
    }

    @Override
    public int hashCode()
    {
        return slice.hashCode();
    }

    @Override
    public String toString()
    {
        return slice.length() + " bytes";
    }
}
