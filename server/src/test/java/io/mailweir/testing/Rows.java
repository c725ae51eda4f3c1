package io.mailweir.testing;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/** What a store holds, in a form that is the same on both databases. */
public final class Rows {
    private Rows() {}

    /** Every row of every table that holds data, as its cells by column. */
    public static Map<String, List<Map<String, String>>> of(Connection connection) throws SQLException {
        Map<String, List<Map<String, String>>> tables = new TreeMap<>();
        try (var query = connection.createStatement();
                ResultSet names = connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE"})) {
            while (names.next()) {
                tables.put(names.getString("TABLE_NAME"), new ArrayList<>());
            }
            tables.keySet().removeIf(name -> name.matches("search.*|leases|mailweir_schema|sqlite_.*|files"));
            for (Map.Entry<String, List<Map<String, String>>> table : tables.entrySet()) {
                try (ResultSet row = query.executeQuery("SELECT * FROM " + table.getKey())) {
                    while (row.next()) {
                        table.getValue().add(cells(row));
                    }
                }
                table.getValue().sort((one, other) -> one.toString().compareTo(other.toString()));
            }
        }
        return tables;
    }

    private static SortedMap<String, String> cells(ResultSet row) throws SQLException {
        SortedMap<String, String> cells = new TreeMap<>();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            cells.put(
                    row.getMetaData().getColumnName(i),
                    switch (row.getObject(i)) {
                        case null -> null;
                        case byte[] bytes -> DigestUtils.sha256Hex(bytes);
                        case Boolean flag -> flag ? "1" : "0";
                        case Object other -> other.toString();
                    });
        }
        return cells;
    }
}
