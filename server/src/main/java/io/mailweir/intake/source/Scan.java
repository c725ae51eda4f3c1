package io.mailweir.intake.source;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives each mail that a folder finds its row, and so decides which is new and which was read before our time. */
final class Scan implements Folder.Survey {
    private static final int PAGE = 500;

    /** How far two machines' clocks, or a mail's date and its arrival, may be apart. */
    static final Duration LEEWAY = Duration.ofDays(1);

    private final Surroundings around;
    private final Items items;
    private final SourceRow row;
    private Instant since;
    private final List<Item> page = new ArrayList<>();
    private Folder.Look look = Folder.Look.LATER;
    private Set<Long> unfinishedSizes = Set.of();

    private Scan(Surroundings around, Items items, SourceRow row) {
        this.row = row;
        this.around = around;
        this.items = items;
        this.since = requireNonNullElse(row.since(), around.clock().instant());
    }

    /** Returns the time before which read mail is not ours. */
    static Instant run(Surroundings around, SourceSettings source, Folder folder) {
        SourceRow row = around.database().read(tx -> SourceRow.read(tx, source));
        var scan = new Scan(around, new Items(source.name()), row);
        String position = folder.scan(row.position(), scan);
        if (!scan.page.isEmpty() || !position.equals(row.position())) {
            around.database()
                    .writeShared(tx -> scan.items.add(tx, scan.page)
                            + SourceRow.savePosition(
                                    tx,
                                    source.name(),
                                    scan.since,
                                    around.clock().instant(),
                                    position));
        }
        return scan.since;
    }

    @Override
    public void begin(Folder.Look which) {
        look = which == Folder.Look.FIRST && row.since() != null ? Folder.Look.RENUMBERED : which;
        if (look == Folder.Look.RENUMBERED) {
            // What had arrived by the last scan was dealt with then, even if a new server has changed its bytes.
            since = Collections.max(
                    List.of(since, requireNonNullElse(row.scannedAt(), since).minus(LEEWAY)));
            around.database().write(items::removeUnfetched);
            unfinishedSizes = around.database().read(items::unfinishedSizes);
        }
    }

    @Override
    public Map<String, Folder.Ref> known(List<String> keys) {
        return around.database().read(tx -> items.known(tx, keys)).stream()
                .collect(Collectors.toMap(Item::key, Item::ref));
    }

    @Override
    public void add(Folder.Found mail) {
        Instant arrivedAt = Collections.max(List.of(
                Instant.EPOCH,
                requireNonNullElse(mail.arrivedAt(), around.clock().instant())));
        page.add(new Item(
                mail.ref(),
                stateOf(mail, arrivedAt),
                arrivedAt,
                around.acceptance().rank(arrivedAt, mail.ref().size()),
                0,
                null,
                null));
        if (page.size() == PAGE) {
            around.database().writeShared(tx -> items.add(tx, page));
            page.clear();
        }
    }

    private Item.State stateOf(Folder.Found mail, Instant arrivedAt) {
        if (!mail.seen()) {
            return Item.State.WAITING;
        }
        return switch (look) {
            case FIRST -> Item.State.PASSED;
            case RENUMBERED ->
                arrivedAt.isAfter(since) || unfinishedSizes.contains(mail.ref().size())
                        ? Item.State.DOUBTFUL
                        : Item.State.PASSED;
            // Another client was quicker to read it, unless it has brought old mail here from elsewhere.
            case LATER -> arrivedAt.isAfter(since.minus(LEEWAY)) ? Item.State.WAITING : Item.State.PASSED;
        };
    }
}
