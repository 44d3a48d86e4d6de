package dev.trinopaimon.reader.engine.function;

import dev.trinopaimon.files.blocks.ValueOrder;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;

import static java.util.Objects.requireNonNull;

/**
 * For functions whose result is one of their inputs. Only positions are folded, so the column can have any type.
 */
abstract class PickingAccumulator
        implements Accumulator
{
    /**
     * The position that stands for every null.
     */
    final int none;
    int current;

    private final ValueBlock values;
    private final boolean mayHaveNull;
    private final int[] picked;
    private int keyCount;
    private boolean pickedNone;

    PickingAccumulator(ValueBlock values, int keyCount)
    {
        this.values = requireNonNull(values, "values is null");
        this.mayHaveNull = values.mayHaveNull();
        this.none = values.getPositionCount();
        this.current = none;
        this.picked = new int[keyCount];
    }

    abstract int pick(int older, int newer);

    @Override
    public void replace(int position)
    {
        current = input(position);
    }

    @Override
    public void add(int position)
    {
        current = pick(current, input(position));
    }

    @Override
    public void addOlder(int position)
    {
        current = pick(input(position), current);
    }

    @Override
    public void retract(int position)
    {
        throw new UnsupportedOperationException();
    }

    @Override
    public void finishKey()
    {
        pickedNone |= current == none;
        picked[keyCount++] = current;
        current = none;
    }

    @Override
    public Block build()
    {
        return (pickedNone ? values.copyWithAppendedNull() : values).copyPositions(picked, 0, keyCount);
    }

    final int input(int position)
    {
        return mayHaveNull && values.isNull(position) ? none : position;
    }

    static final class Last
            extends PickingAccumulator
    {
        private final boolean skipNulls;

        Last(ValueBlock values, int keyCount, boolean skipNulls)
        {
            super(values, keyCount);
            this.skipNulls = skipNulls;
        }

        @Override
        int pick(int older, int newer)
        {
            return skipNulls && newer == none ? older : newer;
        }

        @Override
        public void addAll(int[] offsets, int keyCount)
        {
            for (int key = 0; key < keyCount; key++) {
                int position = offsets[key + 1] - 1;
                current = input(position);
                while (skipNulls && current == none && position > offsets[key]) {
                    current = input(--position);
                }
                finishKey();
            }
        }

        @Override
        public void retract(int position)
        {
            if (!skipNulls || input(position) != none) {
                current = none;
            }
        }
    }

    static final class First
            extends PickingAccumulator
    {
        private final boolean skipNulls;
        // Outlives a removal of the row, as in Paimon: the removing record's value then stays
        private boolean decided;

        First(ValueBlock values, int keyCount, boolean skipNulls)
        {
            super(values, keyCount);
            this.skipNulls = skipNulls;
        }

        @Override
        int pick(int older, int newer)
        {
            if (decided || (skipNulls && newer == none)) {
                return older;
            }
            decided = true;
            return newer;
        }

        @Override
        public void finishKey()
        {
            super.finishKey();
            decided = false;
        }
    }

    static final class Extreme
            extends PickingAccumulator
    {
        private final ValueBlock candidates;
        private final ValueOrder order;
        private final boolean greatest;

        Extreme(ValueBlock values, int keyCount, ValueOrder order, boolean greatest)
        {
            super(values, keyCount);
            this.candidates = values;
            this.order = requireNonNull(order, "order is null");
            this.greatest = greatest;
        }

        @Override
        int pick(int older, int newer)
        {
            if (older == none || newer == none) {
                return older == none ? newer : older;
            }
            return (order.compare(candidates, older, candidates, newer) < 0) == greatest ? newer : older;
        }
    }

    /**
     * Takes the value of every record, even of a retraction.
     */
    static final class Every
            extends PickingAccumulator
    {
        Every(ValueBlock values, int keyCount)
        {
            super(values, keyCount);
        }

        @Override
        int pick(int older, int newer)
        {
            return newer;
        }

        @Override
        public void retract(int position)
        {
            replace(position);
        }
    }

    /**
     * A column of a sequence group that has no function: it follows the group's newest record.
     */
    static final class Newest
            extends PickingAccumulator
    {
        private final boolean clearOnRetract;

        Newest(ValueBlock values, int keyCount, boolean clearOnRetract)
        {
            super(values, keyCount);
            this.clearOnRetract = clearOnRetract;
        }

        @Override
        int pick(int older, int newer)
        {
            return newer;
        }

        @Override
        public void retract(int position)
        {
            current = clearOnRetract ? none : input(position);
        }

        @Override
        public void retractOlder(int position) {}
    }
}
