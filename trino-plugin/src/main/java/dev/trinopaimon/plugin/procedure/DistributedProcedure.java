package dev.trinopaimon.plugin.procedure;

/**
 * A procedure that runs jobs on the workers and takes a WHERE clause on partition columns.
 */
public non-sealed interface DistributedProcedure
        extends TableProcedure, JobSource {}
