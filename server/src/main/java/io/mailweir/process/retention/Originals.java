package io.mailweir.process.retention;

import java.util.List;
import java.util.Set;

/** Looks for the originals of stored mail in the folders that it was fetched from. For one thread. */
public interface Originals {
    /**
     * What was found of some mails.
     *
     * @param present those whose original is there, and is not in the trash
     * @param unknown those whose source could not be asked
     */
    record Found(Set<Long> present, Set<Long> unknown) {}

    Found find(List<Long> messageIds);

    /** Signs out of the folders until the next search. */
    void rest();
}
