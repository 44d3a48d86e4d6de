package dev.trinopaimon.benchmark.timing;

public enum Side
{
    CONNECTOR("This connector"),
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
