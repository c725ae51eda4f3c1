package io.mailweir.intake.source;

import io.mailweir.core.db.Database;
import io.mailweir.process.accept.Acceptance;
import io.mailweir.process.queue.Callbacks;
import java.time.Clock;

/** The parts of the service that every source works with. */
public record Surroundings(Database database, Acceptance acceptance, Callbacks callbacks, Clock clock) {}
