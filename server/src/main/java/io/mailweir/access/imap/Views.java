package io.mailweir.access.imap;

import io.mailweir.core.db.Database;
import io.mailweir.core.threads.Loop;
import io.mailweir.core.threads.Signal;
import io.mailweir.process.folder.Place;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The folders as they are now. All sessions share one list of each, and one thread watches for those that wait for news. */
public final class Views {
    record View(Place.State state, Uids uids) {}

    private static final int UIDS_A_READ = 50_000;

    /** Lets one session read a folder's changes while the others wait for the result. */
    private static final class Slot {
        final ReentrantLock lock = new ReentrantLock();
        final Set<Semaphore> waiting = ConcurrentHashMap.newKeySet();

        @Nullable
        View view;

        long announced = -1;
    }

    private final Database database;
    private final Map<Place, Slot> slots = new ConcurrentHashMap<>();

    public Views(Database database) {
        this.database = database;
    }

    /** Wakes the sessions whose folder has changed. The signal is raised when this node has committed a round. */
    public Loop watcher(Signal rounds) {
        return new Loop("imap-folders", rounds, Loop.POLL, this::announce);
    }

    private boolean announce() throws InterruptedException {
        if (slots.values().stream().anyMatch(slot -> !slot.waiting.isEmpty())) {
            database.read(Place::states).forEach((place, state) -> {
                Slot slot = slot(place);
                if (slot.announced != state.version()) {
                    slot.announced = state.version();
                    slot.waiting.forEach(Semaphore::release);
                }
            });
            Thread.sleep(Loop.POLL); // under a flood of mail, sessions hear of many at once
        }
        return false;
    }

    /** Releases the semaphore at each change of a folder, until the result is run. */
    Runnable watch(Place place, Semaphore news) {
        slot(place).waiting.add(news);
        return () -> slot(place).waiting.remove(news);
    }

    /** At least as new as the store is now. */
    View current(Place place) {
        Place.State state = database.read(place::state);
        Slot slot = slot(place);
        slot.lock.lock();
        try {
            View view = slot.view;
            if (view == null || view.state().version() < state.version()) {
                view = read(place, view);
            }
            slot.view = view;
            return view;
        } finally {
            slot.lock.unlock();
        }
    }

    /** Only the new UIDs are read, unless mail has left. */
    private View read(Place place, @Nullable View before) {
        return database.read(tx -> {
            Place.State state = place.state(tx);
            Uids uids = before != null && before.state().departures() == state.departures() ? before.uids() : Uids.NONE;
            for (long from = uids.highest() + 1; from < state.nextUid(); from += UIDS_A_READ) {
                uids = uids.with(place.uids(tx, from, from + UIDS_A_READ));
            }
            return new View(state, uids);
        });
    }

    private Slot slot(Place place) {
        return slots.computeIfAbsent(place, _ -> new Slot());
    }
}
