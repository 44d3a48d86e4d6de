package dev.trinopaimon.services;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

final class Hdfs
{
    private static final List<String> CLIENT_SETTINGS = List.of("fs.defaultFS", "dfs.replication", "hadoop.security.authentication", "dfs.namenode.kerberos.principal", "dfs.data.transfer.protection");

    private Hdfs() {}

    /**
     * Returns the address, and leaves the settings for clients in {@code conf/core-site.xml}.
     */
    static String start(Path directory, Configuration hadoop)
            throws IOException
    {
        hadoop.set("dfs.replication", "1");
        hadoop.set("dfs.permissions.enabled", "false");
        // Otherwise closing a file often waits 400 ms for the data node's report
        hadoop.set("dfs.namenode.file.close.num-committed-allowed", "1");
        MiniDFSCluster cluster = new MiniDFSCluster.Builder(hadoop, directory.resolve("hdfs").toFile()).numDataNodes(1).build();
        cluster.waitActive();
        String address = "hdfs://localhost:" + cluster.getNameNodePort();
        hadoop.set("fs.defaultFS", address);

        Configuration client = new Configuration(false);
        CLIENT_SETTINGS.forEach(key -> Optional.ofNullable(hadoop.get(key)).ifPresent(value -> client.set(key, value)));
        try (OutputStream output = Files.newOutputStream(Files.createDirectories(directory.resolve("conf")).resolve("core-site.xml"))) {
            client.writeXml(output);
        }
        return address;
    }
}
