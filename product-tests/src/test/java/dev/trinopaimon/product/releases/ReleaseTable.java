package dev.trinopaimon.product.releases;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;

import java.util.Map;

import static java.util.Locale.ENGLISH;

/**
 * The tables that every Paimon release writes.
 */
enum ReleaseTable
{
    KEY_PARQUET("file.format=parquet"),
    KEY_ORC("file.format=orc"),
    KEY_AVRO("file.format=avro,bucket=2,partition=day"),
    DYNAMIC_BUCKET("bucket=-1"),
    SEQUENCE_FIELD("sequence.field=amount"),
    PARTIAL_UPDATE("merge-engine=partial-update"),
    AGGREGATION("merge-engine=aggregation,fields.amount.aggregate-function=sum,fields.price.aggregate-function=max,fields.name.aggregate-function=listagg"),
    FIRST_ROW("merge-engine=first-row,changelog-producer=lookup"),
    DELETION_VECTORS_PARQUET("file.format=parquet,deletion-vectors.enabled=true"),
    DELETION_VECTORS_ORC("file.format=orc,deletion-vectors.enabled=true"),
    APPEND_PARQUET("file.format=parquet,bucket=-1,file-index.bloom-filter.columns=amount"),
    APPEND_ORC("file.format=orc,bucket-key=id,partition=day"),
    APPEND_AVRO("file.format=avro,bucket=-1");

    private final Map<String, String> options;

    ReleaseTable(String options)
    {
        this.options = Splitter.on(',').withKeyValueSeparator('=').split(options);
    }

    String tableName()
    {
        return name().toLowerCase(ENGLISH);
    }

    Map<String, String> options()
    {
        return ImmutableMap.<String, String>builder().put("bucket", "1").putAll(options).buildKeepingLast();
    }

    /**
 * Before 0.8, Paimon had no deletion vectors, and its API took no bucket with a row.
 */
    boolean isWrittenBy(String release)
    {
        return release.compareTo("0.8") > 0 || (this != DYNAMIC_BUCKET && !options.containsKey("deletion-vectors.enabled"));
    }

    boolean hasPrimaryKey()
    {
        return !name().startsWith("APPEND");
    }

    boolean takesDeletes()
    {
        return hasPrimaryKey() && !options.containsKey("merge-engine");
    }
}
