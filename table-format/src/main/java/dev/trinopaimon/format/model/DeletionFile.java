package dev.trinopaimon.format.model;

/**
 * All that is needed to load the deletion vector of one data file.
 */
public record DeletionFile(String location, long fileSize, DeletionVectorMeta vector) {}
