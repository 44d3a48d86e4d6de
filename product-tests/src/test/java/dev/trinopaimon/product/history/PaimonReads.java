package dev.trinopaimon.product.history;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.table.Table;

import java.util.List;
import java.util.Map;

/**
 * What Paimon's library gives for the names with a dollar sign.
 */
final class PaimonReads
{
    private PaimonReads() {}

    static Table open(OracleTable table, String suffix)
    {
        try {
            return SharedCluster.get().oracle().catalog().getTable(Identifier.create(PaimonOracle.DATABASE, table.name() + suffix));
        }
        catch (Catalog.TableNotExistException e) {
            throw new AssertionError(e);
        }
    }

    static List<String> read(OracleTable table, String suffix, Map<String, String> options)
    {
        return TextRows.of(OracleTable.rows(open(table, suffix).copy(options).newReadBuilder()));
    }
}
