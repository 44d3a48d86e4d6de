package dev.trinopaimon.product.releases;

import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.FileSystemCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.source.ReadBuilder;

import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Prints the rows of each table of a database, with whichever Paimon is on the class path. The tables have two integer columns.
 */
public final class ReleaseReader
{
    private ReleaseReader() {}

    /**
     * @param arguments the warehouse and the database
     */
    static void main(String[] arguments)
            throws Exception
    {
        Catalog catalog = new FileSystemCatalog(LocalFileIO.create(), new Path(arguments[0]));
        for (String table : catalog.listTables(arguments[1])) {
            ReadBuilder read = catalog.getTable(Identifier.create(arguments[1], table)).newReadBuilder();
            SortedSet<String> rows = new TreeSet<>();
            try (RecordReader<InternalRow> reader = read.newRead().createReader(read.newScan().plan())) {
                reader.forEachRemaining(row -> rows.add(row.getInt(0) + "|" + row.getInt(1)));
            }
            System.out.println(table + " " + rows);
        }
        System.exit(0);
    }
}
