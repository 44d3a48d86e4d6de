package dev.trinopaimon.services;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/**
 * A Kerberos realm with one principal for all services, as which this JVM logs in, and one for Trino.
 */
record Realm(String servicePrincipal, Path serviceKeytab)
{
    static Realm start(Path directory, Configuration hadoop, Properties addresses)
            throws Exception
    {
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        MiniKdc kdc = new MiniKdc(settings, Files.createDirectories(directory.resolve("kdc")).toFile());
        kdc.start();
        Realm realm = new Realm("service/localhost@" + kdc.getRealm(), directory.resolve("service.keytab"));
        kdc.createPrincipal(realm.serviceKeytab().toFile(), "service/localhost");
        Path trinoKeytab = directory.resolve("trino.keytab");
        kdc.createPrincipal(trinoKeytab.toFile(), "trino");

        hadoop.set("hadoop.security.authentication", "kerberos");
        for (String daemon : new String[] {"namenode", "datanode"}) {
            hadoop.set("dfs." + daemon + ".kerberos.principal", realm.servicePrincipal());
            hadoop.set("dfs." + daemon + ".keytab.file", realm.serviceKeytab().toString());
        }
        hadoop.set("dfs.web.authentication.kerberos.principal", realm.servicePrincipal());
        hadoop.set("dfs.block.access.token.enable", "true");
        hadoop.set("dfs.data.transfer.protection", "authentication");
        hadoop.set("ignore.secure.ports.for.testing", "true");
        hadoop.set("hive.metastore.sasl.enabled", "true");
        UserGroupInformation.setConfiguration(hadoop);
        UserGroupInformation.loginUserFromKeytab(realm.servicePrincipal(), realm.serviceKeytab().toString());

        addresses.put("krb5.conf", kdc.getKrb5conf().toString());
        addresses.put("service.principal", realm.servicePrincipal());
        addresses.put("trino.principal", "trino@" + kdc.getRealm());
        addresses.put("trino.keytab", trinoKeytab.toString());
        return realm;
    }
}
