package dev.trinopaimon.product.features;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.product.differential.EvolvingTable;
import dev.trinopaimon.product.read.FileAccesses;
import dev.trinopaimon.writer.testing.DirectoryImage;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.apache.paimon.data.Blob;
import org.apache.paimon.data.BlobDescriptor;
import org.apache.paimon.data.BlobPlaceholder;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;

final class TestBlobsAndVectors
{
    private static final String EVOLVING = "row_tracking_enabled = 'true', data_evolution_enabled = 'true'";

    @Test
    void testVectorsInOrdinaryFiles()
    {
        for (String format : ImmutableList.of("parquet", "avro")) {
            OracleTable table = Sql.create("(k integer, v array(real) COMMENT '__VECTOR_FIELD;2; an embedding') WITH (primary_key = ARRAY['k'], bucket = '1', file_format = '%s')".formatted(format));
            assertThat(table.paimon().rowType().getField("v").asSQLString()).isEqualTo("`v` VECTOR<FLOAT, 2> COMMENT 'an embedding'");
            table.insert(row(1, row(1f, 2f)), row(2, null));
            Sql.execute("INSERT INTO %s VALUES (3, ARRAY[3, 4])".formatted(table.name()));
            Sql.execute("UPDATE %s SET v = reverse(v) WHERE k = 1".formatted(table.name()));
            Sql.alter(table, "EXECUTE compact");
            Sql.assertBothRead(table, "1|[2.0,1.0]", "2|null", "3|[3.0,4.0]");

            Sql.assertRefused("INSERT INTO %s VALUES (4, ARRAY[1, 2, 3])".formatted(table.name()), CONSTRAINT_VIOLATION, "column 'v'", "VECTOR of length 2", "3 elements");
            Sql.assertRefused("UPDATE %s SET v = ARRAY[1, NULL]".formatted(table.name()), CONSTRAINT_VIOLATION, "cannot be NULL");
            Sql.assertReplays(table);
        }
    }

    @Test
    void testBlobAndVectorFiles()
    {
        Schema.Builder schema = Schema.newBuilder().column("k", DataTypes.INT()).column("b", DataTypes.BLOB()).column("c", DataTypes.BLOB()).column("v", DataTypes.VECTOR(2, DataTypes.INT()));
        // Paimon rolls blob files apart from the ordinary one
        OracleTable table = Sql.oracle()
                .createTable(uniqueName("blobs"), schema, "row-tracking.enabled=true", "data-evolution.enabled=true", "vector.file.format=parquet", "blob.target-file-size=30 b", "deletion-vectors.enabled=true")
                .insert(row(1, bytes(1), null, row(1, 1)), row(2, new byte[0], bytes(2), row(2, 2)), row(3, bytes(3), bytes(4), null));
        Sql.execute("INSERT INTO %s VALUES (4, X'0505', NULL, ARRAY[4, 4]), (5, NULL, X'06', ARRAY[5, 5])".formatted(table.name()));
        Sql.assertBothRead(table, "1|01|null|[1,1]", "2||02|[2,2]", "3|03|04|null", "4|0505|null|[4,4]", "5|null|06|[5,5]");

        Sql.execute("UPDATE %s SET b = X'07', v = ARRAY[7, 7] WHERE k IN (2, 5)".formatted(table.name()));
        Sql.execute("DELETE FROM %s WHERE k = 1".formatted(table.name()));
        Sql.alter(table, "EXECUTE compact");
        Sql.alter(table, "EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
        Sql.assertBothRead(table, "2|07|02|[7,7]", "3|03|04|null", "4|0505|null|[4,4]", "5|07|06|[7,7]");
        PaimonAudit.assertNoFileMissingOrUnused(table);

        assertThat(FileAccesses.of("SELECT k, v FROM " + table.name()).matching(".*\\.blob")).isEmpty();
        assertThat(FileAccesses.of("SELECT c FROM %s WHERE k = 5".formatted(table.name())).matching(".*\\.blob")).isNotEmpty();
    }

    @Test
    void testRowThatPaimonLeftUnchangedComesFromTheOlderBlobFile()
    {
        OracleTable table = blobTable();
        Sql.execute("INSERT INTO %s VALUES (1, X'01'), (2, X'02'), (3, X'03')".formatted(table.name()));
        EvolvingTable.writeColumns(table, "b", 0, ImmutableList.of(GenericRow.of(BlobPlaceholder.INSTANCE), GenericRow.of(Blob.fromData(bytes(9))), GenericRow.of((Object) null)));
        Sql.assertBothRead(table, "1|01", "2|09", "3|null");
    }

    @Test
    void testOrphanedAndDamagedBlobFiles()
            throws IOException
    {
        OracleTable table = blobTable();
        Sql.execute("INSERT INTO %s VALUES (1, X'0102030405')".formatted(table.name()));
        Path blobs = getOnlyElement(DirectoryImage.of(table.directory()).files().keySet().stream().filter(file -> file.toString().endsWith(".blob")).toList());
        Path orphan = Files.copy(blobs, blobs.resolveSibling("data-orphan-0.blob"));
        Sql.alter(table, "EXECUTE remove_orphan_files(retention_threshold => '0s')");
        assertThat(orphan).doesNotExist();
        Sql.assertBothRead(table, "1|0102030405");

        byte[] valid = Files.readAllBytes(blobs);
        for (int offset : new int[] {5, valid.length - 6, valid.length - 3}) {
            byte[] damaged = valid.clone();
            damaged[offset] ^= 4;
            Files.write(blobs, damaged);
            Sql.assertRefused("TABLE " + table.name(), PAIMON_BAD_DATA, table.name(), blobs.getFileName().toString());
        }
    }

    @Test
    void testDescriptorsLeadOnlyToExternalLocations()
            throws IOException
    {
        Path picture = Files.write(SharedCluster.get().externalDirectory().resolve(uniqueName("picture")), new byte[] {1, 2, 3, 4});
        OracleTable table = Sql.create("(k integer, b varbinary) WITH (%s, blob_descriptor_field = 'b')".formatted(EVOLVING));
        Sql.execute("INSERT INTO %s VALUES (1, %s), (2, %s)".formatted(table.name(), descriptor("file://" + picture, 1, 2), descriptor(picture.toString(), 2, -1)));
        Sql.execute("INSERT INTO %s VALUES (3, NULL)".formatted(table.name()));
        Sql.alter(table, "EXECUTE compact");
        Sql.assertBothRead(table, "1|0203", "2|0304", "3|null");
        Sql.assertRefused("INSERT INTO %s VALUES (4, X'01')".formatted(table.name()), CONSTRAINT_VIOLATION, "column 'b'", "blob-descriptor-field");

        String schemaFile = "file://" + table.directory().resolve("schema/schema-0");
        for (String uri : ImmutableList.of(schemaFile, "file://" + picture + "/../../warehouse/x", "picture")) {
            Sql.execute("UPDATE %s SET b = %s WHERE k = 3".formatted(table.name(), descriptor(uri, 0, 1)));
            Sql.assertRefused("TABLE " + table.name(), PERMISSION_DENIED, uri, "paimon.external-locations");
        }
        Sql.alter(table, "SET PROPERTIES blob_as_descriptor = 'true'");
        assertThat(Sql.query("SELECT b = %s FROM %s WHERE k = 3".formatted(descriptor("picture", 0, 1), table.name()))).containsExactly("true");
    }

    @Test
    void testBlobsOfAKeyTableAreReadButNotWritten()
    {
        OracleTable table = Sql.oracle().createTable(uniqueName("blobs"), "k INT, b BLOB", "primary-key=k", "bucket=1", "blob-field=b").insert(row(1, bytes(1)), row(2, bytes(2))).insert(row(1, bytes(3)));
        Sql.alter(table, "EXECUTE remove_orphan_files(retention_threshold => '0s')");
        Sql.assertBothRead(table, "1|03", "2|02");
        Sql.assertRefused("INSERT INTO %s VALUES (3, X'01')".formatted(table.name()), NOT_SUPPORTED, "column 'b' is a BLOB");
        Sql.assertRefused("CREATE TABLE plain_blobs (k integer, b varbinary) WITH (blob_field = 'b')", INVALID_TABLE_PROPERTY, "data-evolution.enabled");
    }

    private static OracleTable blobTable()
    {
        return Sql.create("(k integer, b varbinary COMMENT '__BLOB_FIELD') WITH (%s)".formatted(EVOLVING));
    }

    private static String descriptor(String uri, long offset, long length)
    {
        return "X'%s'".formatted(HexFormat.of().formatHex(new BlobDescriptor(uri, offset, length).serialize()));
    }

    private static byte[] bytes(int value)
    {
        return new byte[] {(byte) value};
    }
}
