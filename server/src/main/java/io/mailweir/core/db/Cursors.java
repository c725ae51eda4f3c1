package io.mailweir.core.db;

/** Named positions in a log or a table, which only move forward. */
public final class Cursors {
    private Cursors() {}

    /** Returns where it is. One that exists stays there. */
    public static long create(Transaction tx, String name, long position) {
        tx.update("INSERT INTO cursors (name, position) VALUES (?, ?) ON CONFLICT DO NOTHING", name, position);
        return position(tx, name);
    }

    /** 0 for one that does not exist. */
    public static long position(Transaction tx, String name) {
        return tx.number("SELECT coalesce(max(position), 0) AS n FROM cursors WHERE name = ?", name);
    }

    /** Returns false when another node has moved it meanwhile. */
    public static boolean advance(Transaction tx, String name, long from, long to) {
        return tx.update("""
                INSERT INTO cursors (name, position) VALUES (?, ?)
                ON CONFLICT (name) DO UPDATE SET position = excluded.position WHERE cursors.position = ?
                """, name, to, from) == 1;
    }
}
