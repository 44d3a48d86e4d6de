package dev.trinopaimon.files.parquet;

/**
 * Parquet's mix of repeated and bit-packed runs, for levels and dictionary ids.
 */
final class RunLengthEncoding
{
    private static final int GROUP = 8;
    private static final int MAX_PACKED_VALUES = 63 * GROUP;

    private RunLengthEncoding() {}

    static int bitWidth(int maxValue)
    {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxValue);
    }

    static void encode(int[] values, int count, int bitWidth, ByteSink output)
    {
        int packedStart = 0;
        int index = 0;
        while (index < count) {
            int runEnd = index + 1;
            while (runEnd < count && values[runEnd] == values[index]) {
                runEnd++;
            }
            if (runEnd - index >= GROUP) {
                writePacked(values, packedStart, index, bitWidth, output);
                writeRepeated(values[index], runEnd - index, bitWidth, output);
                index = runEnd;
                packedStart = runEnd;
            }
            else {
                // Packed runs hold whole groups, so a repeated run can start only between two
                index += GROUP;
            }
        }
        writePacked(values, packedStart, count, bitWidth, output);
    }

    static void writeRepeated(int value, int count, int bitWidth, ByteSink output)
    {
        int header = count << 1;
        for (; header >= 0x80; header >>>= 7) {
            output.appendByte(header | 0x80);
        }
        output.appendByte(header);
        for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
            output.appendByte(value >>> shift);
        }
    }

    private static void writePacked(int[] values, int start, int end, int bitWidth, ByteSink output)
    {
        for (int from = start; from < end; from += MAX_PACKED_VALUES) {
            int to = Math.min(end, from + MAX_PACKED_VALUES);
            int groups = Math.ceilDiv(to - from, GROUP);
            output.appendByte((groups << 1) | 1);
            int offset = output.reserve((long) groups * bitWidth);
            byte[] bytes = output.array();
            long pending = 0;
            int pendingBits = 0;
            for (int index = from; index < to; index++) {
                pending |= (long) values[index] << pendingBits;
                pendingBits += bitWidth;
                if (pendingBits >= Integer.SIZE) {
                    ByteSink.setInt(bytes, offset, (int) pending);
                    offset += Integer.BYTES;
                    pending >>>= Integer.SIZE;
                    pendingBits -= Integer.SIZE;
                }
            }
            for (; offset < output.size(); offset++) {
                bytes[offset] = (byte) pending;
                pending >>>= Byte.SIZE;
            }
        }
    }
}
