package io.mailweir.parser;

import java.io.IOException;
import java.util.List;

/** A form in which a file may hold mail that cannot be read as it is, known by its first bytes. */
record Wrapping(String mark, String advice) {
    static final int MAX_MARK_BYTES = 4;

    private static final String UTF_16 = "it is UTF-16 text; convert it with `iconv -f UTF-16 -t UTF-8`";
    private static final List<Wrapping> ALL = List.of(
            new Wrapping("\037\213", "it is compressed; unpack it with `gunzip`"),
            new Wrapping("BZh9", "it is compressed; unpack it with `bunzip2`"),
            new Wrapping("\3757zX", "it is compressed; unpack it with `unxz`"),
            new Wrapping("(\265/\375", "it is compressed; unpack it with `unzstd`"),
            new Wrapping("PK\003\004", "it is a zip file; unpack it with `unzip`"),
            new Wrapping("!BDN", "it is an Outlook data file; convert it with `readpst`"),
            new Wrapping("\377\376", UTF_16),
            new Wrapping("\376\377", UTF_16));

    /** Throws the cause and the cure if a file's start, with a character for each byte, is that of a wrapping. */
    static void refuse(String start) throws IOException {
        for (Wrapping wrapping : ALL) {
            if (start.startsWith(wrapping.mark)) {
                throw new IOException(wrapping.advice);
            }
        }
    }
}
