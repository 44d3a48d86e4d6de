package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;

/**
 * A procedure of {@code ALTER TABLE ... EXECUTE}. To add one, implement a subtype and pass it to {@link ProcedureModule#bindProcedure}.
 */
public sealed interface TableProcedure
        permits CoordinatorProcedure, DistributedProcedure
{
    /**
     * The name in lower case.
     */
    String name();

    /**
     * In the order in which positional arguments are given. {@code ProcedureArguments} supports varchar, integer, bigint, boolean and
     * arrays of varchar.
     */
    List<PropertyMetadata<?>> arguments();

    /**
     * New arguments of a released procedure go here, so that {@code branch} keeps its position.
     */
    default List<PropertyMetadata<?>> argumentsAfterBranch()
    {
        return ImmutableList.of();
    }

    /**
     * Whether the procedure acts on one branch, and so takes {@code branch} after its own arguments.
     */
    default boolean actsOnBranch()
    {
        return true;
    }
}
