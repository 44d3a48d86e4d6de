package dev.trinopaimon.writer.file;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.RunningBounds;
import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.StatsMode;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The key and value statistics of one file, in the modes that the table asks for.
 */
final class StatisticsCollector
{
    private static final StatsMode KEY_MODE = StatsMode.truncate(128);

    private final List<Column> keys;
    private final List<Column> values;
    private final boolean coversAllFields;
    private final Map<Integer, RunningBounds> boundsByChannel = new LinkedHashMap<>();

    private record Column(DataField field, StatsMode mode, RunningBounds bounds)
    {
        /**
         * Nested values have no bounds, and a null of any narrow type stands in for theirs.
         */
        DataField boundField()
        {
            return field.type() instanceof ScalarType ? field : field.withType(ScalarType.of(ScalarKind.INT));
        }
    }

    StatisticsCollector(FileLayout layout)
    {
        TableSemantics table = layout.table().semantics();
        TableOptions options = table.options();
        // Row ids and versions come last, and have no statistics
        List<DataField> fields = layout.fields().stream().filter(field -> !SystemFields.tracksRows(field.id())).toList();
        StatsMode tableMode = layout.statsMode();
        List<DataField> keyFields = table.schema().keyFields();
        int columnLimit = options.get(FileOptions.STATS_COLUMN_LIMIT);
        boolean dense = options.get(FileOptions.STATS_DENSE_STORE);

        Map<DataField, Column> keyColumns = new HashMap<>();
        ImmutableList.Builder<Column> valueColumns = ImmutableList.builder();
        for (int channel = 0; channel < fields.size(); channel++) {
            DataField field = fields.get(channel);
            StatsMode mode = options.find(FileOptions.COLUMN_STATS_MODE.forColumn(field.name()))
                    .orElse(columnLimit >= 0 && channel >= columnLimit ? StatsMode.NONE : tableMode);
            boolean key = keyFields.contains(field);
            RunningBounds bounds = new RunningBounds(field.storageType(), field.type() instanceof ScalarType && (key || mode.hasBounds()));
            if (key || mode.countsNulls()) {
                boundsByChannel.put(channel, bounds);
            }
            if (key) {
                keyColumns.put(field, new Column(field, KEY_MODE, bounds));
            }
            if (mode.countsNulls() || !dense) {
                valueColumns.add(new Column(field, mode, bounds));
            }
        }
        this.keys = keyFields.stream().map(keyColumns::get).collect(toImmutableList());
        this.values = valueColumns.build();
        this.coversAllFields = values.size() == fields.size() && layout.writeColumns().isEmpty();
    }

    void add(Page page)
    {
        boundsByChannel.forEach((channel, bounds) -> bounds.add(page.getBlock(channel)));
    }

    SimpleStats keyStats()
    {
        return toStats(keys);
    }

    SimpleStats valueStats()
    {
        return toStats(values);
    }

    Optional<List<String>> valueStatsColumns()
    {
        return coversAllFields ? Optional.empty() : Optional.of(values.stream().map(column -> column.field().name()).collect(toImmutableList()));
    }

    private static SimpleStats toStats(List<Column> columns)
    {
        if (columns.isEmpty()) {
            return SimpleStats.EMPTY;
        }
        List<Optional<Object>> lows = new ArrayList<>();
        List<Optional<Object>> highs = new ArrayList<>();
        List<OptionalLong> nullCounts = new ArrayList<>();
        for (Column column : columns) {
            StatsMode mode = column.mode();
            Optional<Object> high = mode.hasBounds() ? column.bounds().upperBoundOrNaN(mode.boundLength()) : Optional.empty();
            highs.add(high);
            lows.add(high.map(_ -> column.bounds().lowerBound(mode.boundLength())));
            nullCounts.add(mode.countsNulls() ? OptionalLong.of(column.bounds().nullCount()) : OptionalLong.empty());
        }
        RowCodec codec = new RowCodec(columns.stream().map(Column::boundField).collect(toImmutableList()));
        return new SimpleStats(codec.encode(lows), codec.encode(highs), nullCounts);
    }
}
