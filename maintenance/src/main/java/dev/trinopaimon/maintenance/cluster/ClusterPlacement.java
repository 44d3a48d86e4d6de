package dev.trinopaimon.maintenance.cluster;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.options.ClusteringStrategy;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.maintenance.sort.Placement;
import dev.trinopaimon.maintenance.sort.Share;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Places rows along a curve through the ranks of their columns, and keeps one stretch of it.
 */
final class ClusterPlacement
        implements Placement
{
    private static final int MAX_BITS_PER_COLUMN = 14;

    private final TableFiles table;
    private final ClusterTask task;
    private final int[] channels;
    private final int sampleSize;
    private final List<Ranks> ranks;
    private final long low;
    private final long high;

    private long rowsBelow;

    /**
     * @param sample of the ordered columns, the same for all shares
     */
    ClusterPlacement(TableFiles table, ClusterTask task, Page sample)
    {
        List<DataField> fields = task.order().fields(table.semantics());
        this.table = table;
        this.task = task;
        this.channels = Pages.channels(table.schema().fields(), fields);
        this.sampleSize = sample.getPositionCount();
        this.ranks = task.order().strategy() == ClusteringStrategy.ORDER
                ? ImmutableList.of(new Ranks(StorageTypes.of(fields), sample))
                : IntStream.range(0, fields.size()).mapToObj(column -> new Ranks(ImmutableList.of(fields.get(column).storageType()), sample.getColumns(column))).collect(toImmutableList());

        long[] samplePlaces = places(sample);
        Arrays.sort(samplePlaces);
        Share share = task.share();
        this.low = share.index() == 0 ? 0 : samplePlaces[(int) ((long) sampleSize * share.index() / share.count())];
        this.high = share.index() + 1 == share.count() ? Long.MAX_VALUE : samplePlaces[(int) ((long) sampleSize * (share.index() + 1) / share.count())] - 1;
    }

    @Override
    public long[] placesOf(SourcePage page)
    {
        long[] places = places(page.getColumns(channels));
        for (int position = 0; position < places.length; position++) {
            rowsBelow += places[position] < low ? 1 : 0;
            if (places[position] < low || places[position] > high) {
                places[position] = ANOTHER_JOB;
            }
        }
        return places;
    }

    @Override
    public int bucketOf(long place)
    {
        return task.bucket().bucket();
    }

    @Override
    public RollingFileWriter newWriter(int bucket)
    {
        long first = task.files().stream().mapToLong(file -> file.meta().minSequenceNumber()).min().orElseThrow();
        return RollingFileWriter.appendFiles(table, table.semantics().copiedFields(), task.bucket(), first + rowsBelow, FileSource.COMPACT);
    }

    private long[] places(Page columns)
    {
        long[] places = new long[columns.getPositionCount()];
        ClusteringStrategy strategy = task.order().strategy();
        if (strategy == ClusteringStrategy.ORDER) {
            Arrays.setAll(places, position -> ranks.getFirst().rank(columns, position));
            return places;
        }
        int bits = Math.min(MAX_BITS_PER_COLUMN, Curves.MAX_BITS / channels.length);
        Page[] values = IntStream.range(0, channels.length).mapToObj(columns::getColumns).toArray(Page[]::new);
        int[] coordinates = new int[channels.length];
        for (int position = 0; position < places.length; position++) {
            for (int column = 0; column < coordinates.length; column++) {
                coordinates[column] = (int) (((long) ranks.get(column).rank(values[column], position) << bits) / (sampleSize + 1));
            }
            places[position] = strategy == ClusteringStrategy.HILBERT ? Curves.hilbert(coordinates, bits) : Curves.zOrder(coordinates, bits);
        }
        return places;
    }
}
