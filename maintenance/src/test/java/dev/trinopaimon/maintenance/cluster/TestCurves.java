package dev.trinopaimon.maintenance.cluster;

import org.junit.jupiter.api.Test;

import java.util.Arrays;
import java.util.stream.IntStream;

import static java.lang.Math.toIntExact;
import static org.assertj.core.api.Assertions.assertThat;

final class TestCurves
{
    @Test
    void testZOrderInterleavesBits()
    {
        assertThat(Curves.zOrder(new int[] {0b110, 0b011}, 3)).isEqualTo(0b10_11_01);
    }

    @Test
    void testHilbertCurveVisitsEveryCellByStepsToNeighbors()
    {
        int bits = 3;
        for (int dimensions = 2; dimensions <= 4; dimensions++) {
            int[][] path = new int[1 << (bits * dimensions)][];
            for (int cell = 0; cell < path.length; cell++) {
                int packed = cell;
                int[] coordinates = IntStream.range(0, dimensions).map(axis -> (packed >> (axis * bits)) & 7).toArray();
                path[toIntExact(Curves.hilbert(coordinates.clone(), bits))] = coordinates;
            }
            assertThat(Arrays.asList(path)).doesNotContainNull();
            for (int step = 1; step < path.length; step++) {
                int[] from = path[step - 1];
                int[] to = path[step];
                assertThat(IntStream.range(0, dimensions).map(axis -> Math.abs(to[axis] - from[axis])).sum()).isEqualTo(1);
            }
        }
    }
}
