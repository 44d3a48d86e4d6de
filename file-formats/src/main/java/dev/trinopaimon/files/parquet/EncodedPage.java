package dev.trinopaimon.files.parquet;

import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32;

record EncodedPage(PageHeader header, byte[] headerBytes, byte[] content)
{
    static EncodedPage of(PageHeader header, byte[] content)
            throws IOException
    {
        CRC32 checksum = new CRC32();
        checksum.update(content);
        header.setCrc((int) checksum.getValue());
        ByteArrayOutputStream headerBytes = new ByteArrayOutputStream();
        Util.writePageHeader(header, headerBytes);
        return new EncodedPage(header, HeaderChecksum.seal(headerBytes.toByteArray()), content);
    }

    int storedSize()
    {
        return headerBytes.length + content.length;
    }

    int uncompressedSize()
    {
        return headerBytes.length + header.getUncompressed_page_size();
    }

    void writeTo(OutputStream output)
            throws IOException
    {
        output.write(headerBytes);
        output.write(content);
    }
}
