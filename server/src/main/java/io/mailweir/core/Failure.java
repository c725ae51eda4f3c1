package io.mailweir.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Something that the operator has to mend. The message is one line, with the cause and the cure. */
public class Failure extends RuntimeException {
    public Failure(String message) {
        super(message);
    }

    public Failure(String message, Throwable cause) {
        super(message, cause);
    }

    /** The innermost cause in words. The JDK's file and network exceptions often carry only a path, or nothing. */
    public static String describe(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null
                && !(root instanceof ConnectException && root.getCause() instanceof ClosedChannelException)) {
            root = root.getCause();
        }
        String words = switch (root) {
            case NoSuchFileException e -> e.getFile() + " does not exist";
            case AccessDeniedException e -> "permission denied for " + e.getFile();
            case FileAlreadyExistsException e -> e.getFile() + " is in the way";
            case UnresolvedAddressException _, UnknownHostException _ -> "the host name is unknown";
            case EOFException _ -> "the other side closed the connection";
            case ConnectException _ -> "the connection was refused";
            default -> requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        };
        return words.lines().findFirst().orElse("").strip();
    }

    /** Our own message where there is one, and else the innermost cause. */
    public static String message(Throwable error) {
        return error instanceof Failure ? requireNonNull(error.getMessage()) : describe(error);
    }
}
