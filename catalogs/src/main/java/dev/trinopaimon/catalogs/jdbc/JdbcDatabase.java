package dev.trinopaimon.catalogs.jdbc;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.trino.spi.TrinoException;

import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The pooled connections to a catalog's database. Names reach it only as parameters.
 */
public final class JdbcDatabase
        implements AutoCloseable
{
    // Classes of SQLSTATE
    static final String ROLLED_BACK = "40";
    private static final String CONSTRAINT_VIOLATED = "23";

    private static final int MAX_CONNECTIONS = 8;
    private static final Pattern PASSWORD_PARAMETER = Pattern.compile("(?<=[?&])(\\w*password)=([^&]*)&?", Pattern.CASE_INSENSITIVE);
    private static final Pattern USER_INFO = Pattern.compile("[^?]*//[^/?]*@.*");

    private final HikariConfig config = new HikariConfig();
    private final JdbcDialect dialect;
    private final Duration timeout;

    @GuardedBy("this")
    private Optional<HikariDataSource> pool = Optional.empty();
    private volatile Set<String> tables = ImmutableSet.of();

    interface Work<T>
    {
        T run(Session session)
                throws SQLException;
    }

    /**
     * Connects on first use, so that a catalog starts while its database is down.
     *
     * @throws IllegalArgumentException for a bad URL, without repeating it
     */
    public JdbcDatabase(String url, Map<String, String> driverProperties, Duration timeout, ZoneId zone)
    {
        checkArgument(!USER_INFO.matcher(url).matches(), "it must not hold a user and password before the host; use jdbc.user and jdbc.password");
        this.dialect = JdbcDialect.of(url);
        this.timeout = timeout;
        driverProperties.forEach(config::addDataSourceProperty);
        // Drivers repeat the URL in their errors and logs
        String publicUrl = CharMatcher.anyOf("?&").trimTrailingFrom(PASSWORD_PARAMETER.matcher(url).replaceAll(match -> {
            config.addDataSourceProperty(match.group(1), decode(match.group(2)));
            return "";
        }));
        config.setJdbcUrl(publicUrl);
        config.setDriverClassName(findDriver(publicUrl).getClass().getName());
        config.setMaximumPoolSize(MAX_CONNECTIONS);
        config.setMinimumIdle(0);
        config.setAutoCommit(true);
        // Under MySQL's default, deleting an absent row locks the gap, and two transactions that then insert deadlock
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        config.setConnectionTimeout(Math.max(timeout.toMillis(), 250));
        dialect.sessionSetup(zone).ifPresent(config::setConnectionInitSql);
    }

    JdbcDialect dialect()
    {
        return dialect;
    }

    /**
     * Known once a connection has been made.
     */
    boolean hasViews()
    {
        return tables.contains("paimon_views");
    }

    boolean hasTableProperties()
    {
        return tables.contains("paimon_table_properties");
    }

    /**
     * Runs the work as one transaction.
     *
     * @param action what fails if this does, such as "list the schemas"
     */
    <T> T transact(String action, Work<T> work)
    {
        return run(action, session -> {
            session.connection().setAutoCommit(false);
            T result = work.run(session);
            session.connection().commit();
            return result;
        });
    }

    /**
     * Like {@link #transact}, and returns false if the work meets an existing key.
     */
    boolean tryInsert(String action, Work<Boolean> work)
    {
        try {
            return transact(action, work);
        }
        catch (TrinoException e) {
            if (hasState(e, CONSTRAINT_VIOLATED)) {
                return false;
            }
            throw e;
        }
    }

    static boolean hasState(TrinoException failure, String stateClass)
    {
        return failure.getCause() instanceof SQLException cause && Strings.nullToEmpty(cause.getSQLState()).startsWith(stateClass);
    }

    <T> T run(String action, Work<T> work)
    {
        try (Connection connection = pool().getConnection()) {
            connection.setNetworkTimeout(Runnable::run, Ints.saturatedCast(timeout.toMillis()));
            return work.run(new Session(connection));
        }
        catch (SQLException | HikariPool.PoolInitializationException e) {
            throw new TrinoException(PAIMON_CATALOG_ERROR, "Cannot %s in the JDBC catalog: %s".formatted(action, e.getMessage()), e);
        }
    }

    @Override
    public synchronized void close()
    {
        pool.ifPresent(HikariDataSource::close);
    }

    private synchronized HikariDataSource pool()
            throws SQLException
    {
        if (pool.isEmpty()) {
            HikariDataSource opened = new HikariDataSource(config);
            try (Connection connection = opened.getConnection()) {
                tables = JdbcTables.createMissing(connection);
            }
            catch (SQLException | RuntimeException e) {
                opened.close();
                throw e;
            }
            pool = Optional.of(opened);
        }
        return pool.orElseThrow();
    }

    private static String decode(String password)
    {
        try {
            return URLDecoder.decode(password, UTF_8);
        }
        catch (IllegalArgumentException _) {
            throw new IllegalArgumentException("its password is not URL-encoded");
        }
    }

    private static Driver findDriver(String url)
    {
        for (Driver driver : ServiceLoader.load(Driver.class, JdbcDatabase.class.getClassLoader())) {
            try {
                if (driver.acceptsURL(url)) {
                    return driver;
                }
            }
            catch (SQLException _) {
                // Not this driver's
            }
        }
        throw new IllegalArgumentException("no JDBC driver accepts it. The plugin has PostgreSQL's; put any other driver's jar into its folder");
    }

    record Session(Connection connection)
    {
        /**
         * Returns the first column.
         */
        List<String> query(String sql, Object... parameters)
                throws SQLException
        {
            try (PreparedStatement statement = prepare(sql, parameters); ResultSet rows = statement.executeQuery()) {
                ImmutableList.Builder<String> values = ImmutableList.builder();
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
                return values.build();
            }
        }

        int update(String sql, Object... parameters)
                throws SQLException
        {
            try (PreparedStatement statement = prepare(sql, parameters)) {
                return statement.executeUpdate();
            }
        }

        private PreparedStatement prepare(String sql, Object... parameters)
                throws SQLException
        {
            PreparedStatement statement = connection.prepareStatement(sql);
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            return statement;
        }
    }
}
