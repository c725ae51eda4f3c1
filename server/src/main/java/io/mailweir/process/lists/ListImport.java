package io.mailweir.process.lists;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mailweir.core.BadInput;
import io.mailweir.core.Failure;
import io.mailweir.core.Texts;
import io.mailweir.process.Address;
import io.mailweir.process.bounce.Disable;
import io.mailweir.process.bounce.DisabledList;
import io.mailweir.process.bounce.DisabledReason;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Disables the addresses of another tool's list. The file is read to its end before anything is changed. */
public final class ListImport {
    /** A row that was left out. */
    public record BadRow(long row, String error) {}

    /**
     * What an import did, or would do.
     *
     * @param disabled the addresses that it changes
     * @param complaints how many of those the list gives as complaints
     * @param unchanged the rows whose address is disabled already, or stands in the list more than once
     * @param applied false when it is stored and still being applied
     */
    public record Report(
            boolean dryRun,
            long rows,
            long disabled,
            long complaints,
            long unchanged,
            long failed,
            boolean applied,
            List<BadRow> errors) {}

    public static final long MAX_BYTES = 256 << 20;

    private static final int MAX_ERRORS_LISTED = 10_000;
    private static final int ROWS_A_LOOK_UP = 500;
    private static final int MAX_QUOTED_CHARS = 80;

    private final DisabledList list;
    private final List<BadRow> errors = new ArrayList<>();
    private long rows;
    private long failed;

    /** Hashes take a tenth of the memory that the addresses would. */
    private final LongStream.Builder changing = LongStream.builder();

    private final LongStream.Builder complaining = LongStream.builder();

    private ListImport(DisabledList list) {
        this.list = list;
    }

    /** Bad rows are reported, and the others imported. Throws {@link BadInput} for a file that cannot be used at all. */
    public static Report run(DisabledList list, InputStream csv, @Nullable String column, boolean dryRun)
            throws IOException, InterruptedException {
        Path copy = Files.createTempFile("mailweir-list", ".csv");
        try (OutputStream out = Files.newOutputStream(copy)) {
            if (IOUtils.copyLarge(csv, out, 0, MAX_BYTES + 1) > MAX_BYTES) {
                throw new BadInput("it is larger than " + (MAX_BYTES >> 20) + " MB; split it");
            }
            return new ListImport(list).run(new ListFile(copy, column), dryRun);
        } catch (BadInput e) {
            throw new BadInput("nothing was imported: " + e.getMessage());
        } catch (UncheckedIOException e) {
            throw new BadInput(
                    "nothing was imported: it is not valid CSV, " + Failure.describe(e) + "; is a quote not closed?");
        } finally {
            Files.delete(copy);
        }
    }

    private Report run(ListFile file, boolean dryRun) throws IOException, InterruptedException {
        try (Stream<ListFile.Row> all = file.rows()) {
            changes(all.peek(this::count)).forEach(entry -> {
                long hash = MurmurHash3.hash128x64(entry.address().getBytes(UTF_8))[0];
                changing.add(hash);
                if (entry.reason() == DisabledReason.COMPLAINT) {
                    complaining.add(hash);
                }
            });
        }
        boolean applied = true;
        if (!dryRun) {
            try (Stream<ListFile.Row> all = file.rows()) {
                applied = list.disable(changes(all));
            }
        }
        long disabled = distinct(changing);
        return new Report(
                dryRun, rows, disabled, distinct(complaining), rows - failed - disabled, failed, applied, errors);
    }

    private void count(ListFile.Row row) {
        rows++;
        if (row.entry() == null && ++failed <= MAX_ERRORS_LISTED) {
            String cell = Cells.text(row.cell());
            errors.add(new BadRow(
                    row.number(),
                    row.isWell()
                            ? "its status says that the address is in use"
                            : cell.isEmpty()
                                    ? "it has no address"
                                    : '"'
                                            + Texts.cut(cell, MAX_QUOTED_CHARS)
                                            + (cell.contains("\uFFFD")
                                                    ? "\" is not in UTF-8; save the file as CSV UTF-8"
                                                    : "\" is not one mail address")));
        }
    }

    private Stream<Disable.Entry> changes(Stream<ListFile.Row> all) {
        return all.flatMap(row -> Stream.ofNullable(row.entry()))
                .gather(Gatherers.windowFixed(ROWS_A_LOOK_UP))
                .flatMap(some -> {
                    Map<Address, DisabledReason> disabled = list.reasons(some.stream()
                            .map(entry -> new Address(entry.address()))
                            .toList());
                    return some.stream()
                            .filter(entry -> entry.reason().replaces(disabled.get(new Address(entry.address()))));
                });
    }

    private static long distinct(LongStream.Builder hashes) {
        long[] sorted = hashes.build().sorted().toArray();
        return IntStream.range(0, sorted.length)
                .filter(i -> i == 0 || sorted[i] != sorted[i - 1])
                .count();
    }
}
