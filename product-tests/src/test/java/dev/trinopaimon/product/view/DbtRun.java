package dev.trinopaimon.product.view;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Issues the statements that the macros of dbt-trino 1.10 do for a small project.
 */
public record DbtRun(Function<String, List<String>> trino, String catalog, String schema, boolean canRename)
{
    /**
     * Builds every model twice, with other source rows the second time.
     */
    public void twice()
    {
        run("create schema if not exists \"%s\".\"%s\"".formatted(catalog, schema));
        once(false);
        assertThat(rows("merged")).containsExactly("1|new", "2|new");
        once(true);
        assertThat(rows("renamed")).containsExactly("2|paid|20", "3|new|30").isEqualTo(rows("replaced")).isEqualTo(rows("viewed"));
        assertThat(rows("appended")).containsExactly("1|new|null", "2|new|null", "2|paid|20", "3|new|30");
        assertThat(rows("merged")).containsExactly("1|new|null", "2|paid|20", "3|new|30").isEqualTo(rows("reinserted"));
        assertThat(run("select id, status, dbt_valid_to is null from {history}")).containsExactly("1|new|true", "2|new|false", "2|paid|true", "3|new|true");
        assertThat(run("select table_name, comment from system.metadata.table_comments where catalog_name = '%s' and schema_name = '%s' and comment is not null".formatted(catalog, schema)))
                .containsExactly("replaced|It's documented", "viewed|It's documented");
        assertThat(relations()).containsExactly("appended|table", "history|table", "merged|table", "reinserted|table", "renamed|table", "replaced|table", "seed|table", "viewed|view");
    }

    private void once(boolean exists)
    {
        assertThat(relations()).hasSize(exists ? 8 : 0);
        run("drop table if exists {seed}");
        run("create table {seed} (\"id\" INTEGER, \"status\" VARCHAR, \"amount\" INTEGER)");
        run("insert into {seed} (\"id\", \"status\", \"amount\") values " + (exists ? "(2,'paid',20),(3,'new',30)" : "(1,'new',10),(2,'new',20)"));
        String model = "select id, status%s from {seed}".formatted(exists ? ", amount" : "");

        renamedTable(model, exists);
        run("create or replace table {replaced} comment 'It''s documented' as (%s)".formatted(model));
        run("create or replace view {viewed} security definer as " + model);
        for (String relation : ImmutableList.of("table {replaced}", "view {viewed}")) {
            run("comment on %s is 'It''s documented'".formatted(relation));
            run("comment on column %s.status is 'The state'".formatted(relation.substring(relation.indexOf('{'))));
        }

        String insert = "insert into {MODEL} (\"id\", \"status\", \"amount\") (select \"id\", \"status\", \"amount\" from {MODEL__dbt_tmp})";
        incremental("appended", "", "view", model, exists, insert);
        incremental("reinserted", "", "table", model, exists, "delete from {MODEL} where (id) in (select id from {MODEL__dbt_tmp})", insert);
        incremental("merged", "WITH (primary_key = ARRAY['id'])", "view", model, exists,
                """
                merge into {MODEL} as DBT_INTERNAL_DEST using {MODEL__dbt_tmp} as DBT_INTERNAL_SOURCE on (DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id)
                when matched then update set "id" = DBT_INTERNAL_SOURCE."id", "status" = DBT_INTERNAL_SOURCE."status", "amount" = DBT_INTERNAL_SOURCE."amount"
                when not matched then insert ("id", "status", "amount") values (DBT_INTERNAL_SOURCE."id", DBT_INTERNAL_SOURCE."status", DBT_INTERNAL_SOURCE."amount")
                """);
        snapshot(exists);
    }

    private void renamedTable(String model, boolean exists)
    {
        run("create table {%s} as (%s)".formatted(exists ? "renamed__dbt_tmp" : "renamed", model));
        if (!exists) {
            return;
        }
        String backUp = "alter table {renamed} rename to {renamed__dbt_backup}";
        if (!canRename) {
            assertThatThrownBy(() -> run(backUp)).hasMessageContaining("on_table_exists to 'replace'");
            run("drop table if exists {renamed__dbt_tmp}");
            run("create or replace table {renamed} as (%s)".formatted(model));
            return;
        }
        run(backUp);
        run("alter table {renamed__dbt_tmp} rename to {renamed}");
        run("drop table if exists {renamed__dbt_backup}");
    }

    /**
     * With {@code on_schema_change: append_new_columns}.
     */
    private void incremental(String name, String properties, String temporaryKind, String model, boolean exists, String... statements)
    {
        if (!exists) {
            run("create table {%s} %s as (%s)".formatted(name, properties, model));
            return;
        }
        run((temporaryKind.equals("view") ? "create or replace view {%s__dbt_tmp} security definer as %s" : "create table {%s__dbt_tmp} as (%s)").formatted(name, model));
        for (String column : Sets.difference(columns(name + "__dbt_tmp"), columns(name))) {
            run("alter table {%s} add column \"%s".formatted(name, column.replace("|", "\" ")));
        }
        Stream.of(statements).forEach(statement -> run(statement.replace("MODEL", name)));
        run("drop %s if exists {%s__dbt_tmp}".formatted(temporaryKind, name));
    }

    /**
     * With the strategy {@code check}.
     */
    private void snapshot(boolean exists)
    {
        String versions =
                """
                select id, status, lower(to_hex(md5(to_utf8(concat(coalesce(cast(id as varchar), ''), '|', coalesce(cast(current_timestamp as varchar), '')))))) as dbt_scd_id,
                    current_timestamp as dbt_updated_at, current_timestamp as dbt_valid_from, nullif(current_timestamp, current_timestamp) as dbt_valid_to
                from {seed}
                """;
        if (!exists) {
            run("create table {history} as (%s)".formatted(versions));
            return;
        }
        run(
                """
                create table {history__dbt_tmp} as (
                with source_data as (%s), snapshotted_data as (select * from {history} where dbt_valid_to is null)
                select 'insert' as dbt_change_type, s.* from source_data s left outer join snapshotted_data d on d.id = s.id where d.id is null or d.status != s.status
                union all
                select 'update', s.id, s.status, d.dbt_scd_id, s.dbt_updated_at, s.dbt_valid_from, s.dbt_valid_from from source_data s join snapshotted_data d on d.id = s.id where d.status != s.status)
                """.formatted(versions));
        run(
                """
                merge into {history} as DBT_INTERNAL_DEST using {history__dbt_tmp} as DBT_INTERNAL_SOURCE on DBT_INTERNAL_SOURCE.dbt_scd_id = DBT_INTERNAL_DEST.dbt_scd_id
                when matched and DBT_INTERNAL_DEST.dbt_valid_to is null and DBT_INTERNAL_SOURCE.dbt_change_type in ('update', 'delete') then update set dbt_valid_to = DBT_INTERNAL_SOURCE.dbt_valid_to
                when not matched and DBT_INTERNAL_SOURCE.dbt_change_type = 'insert' then insert (id, status, dbt_scd_id, dbt_updated_at, dbt_valid_from, dbt_valid_to)
                values (DBT_INTERNAL_SOURCE.id, DBT_INTERNAL_SOURCE.status, DBT_INTERNAL_SOURCE.dbt_scd_id, DBT_INTERNAL_SOURCE.dbt_updated_at, DBT_INTERNAL_SOURCE.dbt_valid_from, DBT_INTERNAL_SOURCE.dbt_valid_to)
                """);
        run("drop table if exists {history__dbt_tmp}");
    }

    private List<String> relations()
    {
        return run(
                """
                select t.table_name, case when mv.name is not null then 'materialized_view' when t.table_type = 'BASE TABLE' then 'table' when t.table_type = 'VIEW' then 'view' end
                from "%1$s".INFORMATION_SCHEMA.tables t
                left join (select * from system.metadata.materialized_views where catalog_name = '%1$s' and schema_name = '%2$s') mv on mv.name = t.table_name
                where t.table_schema = '%2$s'
                """.formatted(catalog, schema));
    }

    private Set<String> columns(String name)
    {
        return ImmutableSet.copyOf(run("select column_name, data_type from \"%1$s\".INFORMATION_SCHEMA.columns where table_catalog = '%1$s' and table_schema = '%2$s' and table_name = '%3$s'".formatted(catalog, schema, name)));
    }

    private List<String> rows(String name)
    {
        return run("select * from {%s}".formatted(name));
    }

    /**
     * A name in braces becomes a qualified one.
     */
    private List<String> run(String sql)
    {
        return trino.apply(sql.replaceAll("\\{(\\w+)}", "\"%s\".\"%s\".\"$1\"".formatted(catalog, schema)));
    }
}
