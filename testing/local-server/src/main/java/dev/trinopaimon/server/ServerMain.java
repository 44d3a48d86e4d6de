package dev.trinopaimon.server;

import io.trino.server.Server;
import io.trino.spi.Plugin;

import java.io.IOException;
import java.io.OutputStream;

/**
 * The server process. It ends with the process that started it, however that one dies.
 */
public final class ServerMain
{
    private ServerMain() {}

    static void main()
    {
        Thread.ofPlatform().name("parent-watcher").daemon().start(ServerMain::haltAtEndOfInput);
        new Server().start(Plugin.class.getPackage().getImplementationVersion());
    }

    private static void haltAtEndOfInput()
    {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        }
        catch (IOException _) {
            // A broken pipe also means that the parent is gone
        }
        Runtime.getRuntime().halt(0);
    }
}
