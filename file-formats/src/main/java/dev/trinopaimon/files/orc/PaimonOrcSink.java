package dev.trinopaimon.files.orc;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.OutputStreamSliceOutput;
import io.trino.orc.OrcDataSink;
import io.trino.orc.stream.OrcDataOutput;
import org.apache.orc.OrcProto;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Passes on what Trino's ORC writer emits, but names the Julian calendar in the footer. Paimon stores proleptic days
 * under that name, and its reader would shift the dates before 1583 of a file that names the proleptic calendar.
 */
final class PaimonOrcSink
        implements OrcDataSink
{
    private static final int BUFFER_SIZE = 4096;

    private final OutputStreamSliceOutput output;
    private final OrcChecksums.Output checksums;
    private boolean expectsTail;

    PaimonOrcSink(OutputStream output)
    {
        this.checksums = new OrcChecksums.Output(output);
        this.output = new OutputStreamSliceOutput(checksums, BUFFER_SIZE);
    }

    /**
     * The next write ends with the footer, the postscript and the postscript's length.
     */
    void expectTail()
    {
        expectsTail = true;
    }

    @Override
    public void write(List<OrcDataOutput> parts)
            throws IOException
    {
        int unchanged = expectsTail ? parts.size() - 2 : parts.size();
        parts.subList(0, unchanged).forEach(part -> part.writeData(output));
        if (expectsTail) {
            DynamicSliceOutput postscript = new DynamicSliceOutput(64);
            parts.get(unchanged).writeData(postscript);
            writeTail(OrcProto.PostScript.parseFrom(postscript.slice().getBytes()));
        }
    }

    private void writeTail(OrcProto.PostScript postscript)
            throws IOException
    {
        long start = output.longSize();
        // In a protocol buffer, a field that is appended overrides an earlier one
        appendToFooter(postscript, OrcProto.Footer.newBuilder().setCalendar(OrcProto.CalendarKind.JULIAN_GREGORIAN).build().toByteArray());
        output.flush();
        appendToFooter(postscript, checksums.toFooterField());
        byte[] changed = postscript.toBuilder().setFooterLength(postscript.getFooterLength() + output.longSize() - start).build().toByteArray();
        output.writeBytes(changed);
        output.writeByte(changed.length);
    }

    private void appendToFooter(OrcProto.PostScript postscript, byte[] fields)
    {
        if (postscript.getCompression() != OrcProto.CompressionKind.NONE && fields.length > 0) {
            // The header of a chunk that is left uncompressed
            int header = (fields.length << 1) | 1;
            output.writeShort(header);
            output.writeByte(header >>> Short.SIZE);
        }
        output.writeBytes(fields);
    }

    @Override
    public long size()
    {
        return output.longSize();
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        return output.getRetainedSize();
    }

    @Override
    public void close()
            throws IOException
    {
        output.close();
    }
}
