package dev.trinopaimon.catalogs;

import dev.trinopaimon.catalogs.testing.CatalogContract;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.catalog.FileSystemCatalog;
import io.trino.filesystem.Location;
import org.apache.paimon.fs.local.LocalFileIO;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;

import static dev.trinopaimon.catalogs.testing.CatalogValues.localEnvironment;

final class TestFileSystemContract
        extends CatalogContract
{
    @TempDir
    private Path directory;

    @Override
    protected Catalog catalog()
    {
        return new FileSystemCatalog(localEnvironment(directory), Location.of("file://" + directory));
    }

    @Override
    protected org.apache.paimon.catalog.Catalog paimon()
    {
        return new org.apache.paimon.catalog.FileSystemCatalog(LocalFileIO.create(), new org.apache.paimon.fs.Path(directory.toString()));
    }
}
