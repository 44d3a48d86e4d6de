package dev.trinopaimon.catalogs.jdbc;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The little SQL that differs between the databases which Paimon's lock supports.
 */
enum JdbcDialect
{
    POSTGRESQL("EXTRACT(EPOCH FROM now() - acquired_at)"),
    MYSQL("TIMESTAMPDIFF(SECOND, acquired_at, now())");

    private final String lockAgeSeconds;

    JdbcDialect(String lockAgeSeconds)
    {
        this.lockAgeSeconds = lockAgeSeconds;
    }

    static JdbcDialect of(String url)
    {
        if (url.startsWith("jdbc:postgresql:")) {
            return POSTGRESQL;
        }
        checkArgument(url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:"), "it must start with jdbc:postgresql:, jdbc:mysql: or jdbc:mariadb:");
        return MYSQL;
    }

    String lockAgeSeconds()
    {
        return lockAgeSeconds;
    }

    /**
     * In PostgreSQL a lock's time is the wall clock of its writer's JVM. In another zone we would take a held lock for expired.
     */
    Optional<String> sessionSetup(ZoneId zone)
    {
        if (this != POSTGRESQL) {
            return Optional.empty();
        }
        return Optional.of(zone.normalized() instanceof ZoneOffset offset
                ? "SET TIME ZONE INTERVAL '%s seconds'".formatted(offset.getTotalSeconds())
                : "SET TIME ZONE '%s'".formatted(zone.getId()));
    }
}
