package dev.trinopaimon.files.parquet;

import io.airlift.slice.Slice;
import io.trino.parquet.ChunkReader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

import static io.airlift.slice.Slices.wrappedBuffer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestPageChecksums
{
    private static final int PAGE_BYTES = 20;

    @Test
    void testPiecesMayEndAnywhere()
            throws IOException
    {
        ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        List<Integer> pageEnds = new ArrayList<>();
        for (int page = 0; page < 3; page++) {
            byte[] content = String.valueOf(page).repeat(PAGE_BYTES).getBytes(UTF_8);
            CRC32 checksum = new CRC32();
            checksum.update(content);
            Util.writePageHeader(new PageHeader(PageType.DATA_PAGE, PAGE_BYTES, PAGE_BYTES).setCrc((int) checksum.getValue()), chunk);
            chunk.writeBytes(content);
            pageEnds.add(chunk.size());
        }

        for (int size = 1; size <= chunk.size(); size++) {
            int pieceSize = size;
            read(chunk.toByteArray(), pieceSize);
            for (int end : pageEnds) {
                byte[] damaged = Arrays.copyOf(chunk.toByteArray(), end);
                damaged[end - PAGE_BYTES] ^= 1;
                assertThatThrownBy(() -> read(damaged, pieceSize)).as("pieces of %s", pieceSize).hasMessage("the checksum of a page does not match");
            }
        }
    }

    private static void read(byte[] chunk, int pieceSize)
            throws IOException
    {
        PageChecksums checksums = new PageChecksums();
        for (int offset = 0; offset < chunk.length; offset += pieceSize) {
            Slice bytes = wrappedBuffer(chunk, offset, Math.min(pieceSize, chunk.length - offset));
            assertThat(checksums.verifying(new Piece(offset, bytes)).read()).isEqualTo(bytes);
        }
    }

    private record Piece(long getDiskOffset, Slice read)
            implements ChunkReader
    {
        @Override
        public void free() {}
    }
}
