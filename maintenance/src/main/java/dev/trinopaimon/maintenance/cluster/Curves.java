package dev.trinopaimon.maintenance.cluster;

/**
 * Space-filling curves, which number the cells of a grid so that close numbers mean close cells.
 */
final class Curves
{
    /**
     * Of all coordinates together, so that a cell's number is a positive long.
     */
    static final int MAX_BITS = 63;

    private Curves() {}

    static long zOrder(int[] coordinates, int bits)
    {
        long cell = 0;
        for (int bit = bits - 1; bit >= 0; bit--) {
            for (int coordinate : coordinates) {
                cell = (cell << 1) | ((coordinate >>> bit) & 1);
            }
        }
        return cell;
    }

    /**
     * After J. Skilling's method: each level's bits tell how the finer levels are mirrored and turned; with that undone,
     * the interleaved bits are the Gray code of the cell's number. It overwrites the coordinates.
     */
    static long hilbert(int[] coordinates, int bits)
    {
        for (int bit = bits - 1; bit > 0; bit--) {
            int finer = (1 << bit) - 1;
            for (int axis = 0; axis < coordinates.length; axis++) {
                if (((coordinates[axis] >>> bit) & 1) == 1) {
                    coordinates[0] ^= finer;
                }
                else {
                    int difference = (coordinates[0] ^ coordinates[axis]) & finer;
                    coordinates[0] ^= difference;
                    coordinates[axis] ^= difference;
                }
            }
        }
        long cell = zOrder(coordinates, bits);
        for (int shift = 1; shift < Long.SIZE; shift *= 2) {
            cell ^= cell >>> shift;
        }
        return cell;
    }
}
