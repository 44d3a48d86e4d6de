package dev.trinopaimon.reader.engine.function;

/**
 * What writers, compactions and schema changes need to know about an aggregate function. A function without traits is
 * assumed to combine its values and to depend on their order.
 */
public enum FunctionTrait
{
    /**
     * The result is the oldest of the values, or the oldest that is not null.
     */
    TAKES_FIRST,
    /**
     * The result is the newest of the values, or the newest that is not null.
     */
    TAKES_LAST,
    /**
     * In a sequence group, the result is the same in whatever order the records meet the function.
     */
    ORDERLESS_IN_GROUP,
    /**
     * The function can change a single value, for example by dropping blank or repeated elements.
     */
    CHANGES_LONE_VALUE,
    /**
     * A value can ask for entries to be removed, and the result does not keep that request for older values.
     */
    FORGETS_REMOVALS,
}
