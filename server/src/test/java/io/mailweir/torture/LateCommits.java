package io.mailweir.torture;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.sqlite.JDBC;

/** Breaks the commit order on SQLite: a transaction is reported as committed, and is so only when the next one begins. */
final class LateCommits extends JDBC {
    private static volatile boolean begun;

    static void install() throws SQLException {
        DriverManager.deregisterDriver(DriverManager.getDriver("jdbc:sqlite:"));
        DriverManager.registerDriver(new LateCommits());
    }

    static void begin() {
        begun = true;
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        Connection real = super.connect(url, properties);
        if (!properties.containsKey("transaction_mode")) {
            return real;
        }
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (_, method, args) -> {
                    if (!begun || !method.getName().matches("commit|setAutoCommit")) {
                        return method.invoke(real, args);
                    }
                    if (args != null && args[0].equals(false)) {
                        real.setAutoCommit(true); // which commits the one before
                        real.setAutoCommit(false);
                    }
                    return null;
                });
    }
}
