package dev.trinopaimon.services;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.TProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Hive's metastore on an in-memory Derby. Its own launcher would listen on every address.
 */
final class HiveMetastore
{
    private HiveMetastore() {}

    static String start(Path directory, Configuration hadoop, Optional<Realm> realm)
            throws Exception
    {
        Configuration settings = MetastoreConf.newMetastoreConf();
        hadoop.forEach(setting -> settings.set(setting.getKey(), setting.getValue()));
        settings.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
        settings.set("datanucleus.schema.autoCreateAll", "true");
        settings.set("metastore.schema.verification", "false");
        settings.set("metastore.try.direct.sql", "false");
        settings.set("metastore.stats.autogather", "false");
        settings.set("metastore.warehouse.dir", hadoop.get("fs.defaultFS") + "/hive");
        settings.set("metastore.expression.proxy", "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy");
        settings.set("metastore.task.threads.always", "org.apache.hadoop.hive.metastore.events.EventCleanerTask");
        System.setProperty("derby.system.home", directory.toString());
        TxnDbUtil.prepDb(settings);

        IHMSHandler handler = RetryingHMSHandler.getProxy(settings, new HiveMetaStore.HMSHandler("metastore", settings, false), false);
        TProcessor processor = new ThriftHiveMetastore.Processor<>(handler);
        TServerSocket socket = new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        TThreadPoolServer.Args server = new TThreadPoolServer.Args(socket).processor(processor);
        if (realm.isPresent()) {
            String principal = realm.orElseThrow().servicePrincipal();
            HadoopThriftAuthBridge.Server sasl = HadoopThriftAuthBridge.getBridge().createServer(realm.orElseThrow().serviceKeytab().toString(), principal, principal);
            server.transportFactory(sasl.createTransportFactory(Map.of("javax.security.sasl.qop", "auth"))).processor(sasl.wrapNonAssumingProcessor(processor));
            hadoop.set("hive.metastore.kerberos.principal", principal);
        }
        Thread.ofPlatform().daemon().start(new TThreadPoolServer(server)::serve);
        return "thrift://localhost:" + socket.getServerSocket().getLocalPort();
    }
}
