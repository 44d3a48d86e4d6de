package dev.trinopaimon.catalogs.rest;

import dev.trinopaimon.catalogs.testing.CatalogContract;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.format.catalog.Catalog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;

final class TestRestContract
        extends CatalogContract
{
    private static ReferenceServer rest;

    @BeforeAll
    static void start(@TempDir Path directory)
            throws Exception
    {
        rest = new ReferenceServer(directory);
    }

    @AfterAll
    static void stop()
            throws IOException
    {
        rest.close();
    }

    @Override
    protected Catalog catalog()
    {
        return rest.catalog();
    }

    @Override
    protected org.apache.paimon.catalog.Catalog paimon()
    {
        return rest.paimon();
    }
}
