package dev.trinopaimon.benchmark.timing;

public enum Side
{
    CONNECTOR("This connector"),
    /**
     * This connector in a catalog that keeps neither data files nor merge results, so that every read is a first one.
     */
    UNCACHED("Caches off"),
    ICEBERG("Iceberg connector"),
    LIBRARY("Paimon's library");

    private final String label;

    Side(String label)
    {
        this.label = label;
    }

    public String label()
    {
        return label;
    }
}
