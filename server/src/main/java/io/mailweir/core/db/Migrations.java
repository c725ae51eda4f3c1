package io.mailweir.core.db;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.mailweir.core.Failure;
import java.util.Arrays;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationState;

/** Brings a store's tables up to this version. A migration that was released is never edited. */
final class Migrations {
    private Migrations() {}

    static void apply(Dialect dialect) {
        HikariConfig config = dialect.writers();
        config.setMaximumPoolSize(3);
        config.setMinimumIdle(0);
        config.getDataSourceProperties().remove("socketTimeout");
        try (var source = new HikariDataSource(config)) {
            Flyway flyway = Flyway.configure()
                    .dataSource(source)
                    .locations("classpath:migrations/" + dialect.name())
                    .failOnMissingLocations(true)
                    .table("mailweir_schema")
                    .load();
            if (Arrays.stream(flyway.info().applied())
                    .anyMatch(step -> step.getState() == MigrationState.FUTURE_SUCCESS)) {
                throw new Failure(dialect + " was written by a newer Mailweir; run that version, or restore a backup");
            }
            flyway.migrate();
        }
    }
}
