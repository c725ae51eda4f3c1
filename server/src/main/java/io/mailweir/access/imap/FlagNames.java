package io.mailweir.access.imap;

import static java.util.stream.Collectors.joining;

import io.mailweir.process.facts.Flags;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Flags as IMAP spells them. Keywords are not kept, as PERMANENTFLAGS says. */
final class FlagNames {
    private FlagNames() {}

    static List<Flags.Flag> read(List<String> names) {
        return Stream.of(Flags.Flag.values())
                .filter(flag -> names.contains("\\" + flag.name()))
                .toList();
    }

    static String write(Set<Flags.Flag> flags) {
        return flags.stream()
                .sorted()
                .map(flag -> "\\" + StringUtils.capitalize(flag.id()))
                .collect(joining(" ", "(", ")"));
    }
}
