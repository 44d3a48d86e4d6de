package dev.trinopaimon.product.view;

import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

final class TestDbt
{
    @Test
    void testProjectOnALocalDisk()
    {
        String schema = SharedCluster.uniqueName("dbt");
        new DbtRun(Sql::query, "paimon", schema, true).twice();
        assertThat(Sql.oracle().table(schema, "merged").read()).containsExactly("1|new|null", "2|paid|20", "3|new|30");
    }
}
