package io.mailweir.core.db;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;

/** The prepared statements of one connection, kept from one transaction to the next. Preparing costs as much as running them. */
final class Statements {
    private static final int KEPT = 400;

    private final Connection connection;
    private final SequencedMap<String, PreparedStatement> byLastUse = new LinkedHashMap<>(KEPT, 0.75f, true);
    private final Set<PreparedStatement> used = new HashSet<>();

    Statements(Connection connection) {
        this.connection = connection;
    }

    Connection connection() {
        return connection;
    }

    PreparedStatement of(String sql) throws SQLException {
        PreparedStatement statement = byLastUse.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            byLastUse.put(sql, statement);
        }
        used.add(statement);
        return statement;
    }

    /** Lets go of the arguments, which may be large or private, and of the statements that are seldom used. */
    void endTransaction() throws SQLException {
        for (PreparedStatement statement : used) {
            statement.clearBatch();
            statement.clearParameters();
        }
        used.clear();
        while (byLastUse.size() > KEPT) {
            byLastUse.pollFirstEntry().getValue().close();
        }
    }
}
