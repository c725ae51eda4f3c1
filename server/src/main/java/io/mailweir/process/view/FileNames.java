package io.mailweir.process.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** Makes the name that a sender gave an attachment safe to save a file under. */
public final class FileNames {
    /** File systems allow 255. */
    private static final int MAX_BYTES = 200;

    private static final Pattern UNSAFE = Pattern.compile("^[.\\s-]|[\\p{C}:*?\"<>|]|[.\\s]$");
    private static final Pattern WINDOWS_DEVICE = Pattern.compile("(?i)(?:con|prn|aux|nul|com\\d|lpt\\d)(?:\\..*)?");

    private FileNames() {}

    /** It names no folder and is not hidden. A long one keeps its end, where the extension is. */
    public static @Nullable String safe(@Nullable String given) {
        if (given == null) {
            return null;
        }
        String name = FilenameUtils.getName(given.replace('\0', '_'));
        name = name.substring(Math.max(0, name.length() - MAX_BYTES));
        while (name.getBytes(UTF_8).length > MAX_BYTES) {
            name = name.substring(1);
        }
        name = UNSAFE.matcher(name).replaceAll("_");
        return name.isEmpty() || WINDOWS_DEVICE.matcher(name).matches() ? "_" + name : name;
    }
}
