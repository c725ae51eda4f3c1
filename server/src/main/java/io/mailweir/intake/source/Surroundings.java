package io.mailweir.intake.source;

import io.mailweir.core.db.Database;
import io.mailweir.process.pipeline.Acceptance;
import io.mailweir.process.pipeline.Callbacks;
import java.time.Clock;

/** The parts of the service that every source works with. */
public record Surroundings(Database database, Acceptance acceptance, Callbacks callbacks, Clock clock) {}
