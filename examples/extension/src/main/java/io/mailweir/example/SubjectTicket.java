package io.mailweir.example;

import io.mailweir.api.Extension;
import io.mailweir.api.Fact;
import io.mailweir.api.FactReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The number in a subject such as "Re: [#1234] Printer on fire". */
public final class SubjectTicket implements Extension<Integer> {
    public static final Fact<Integer> FACT = new Fact<>("subject_ticket", Integer.class);

    private static final Pattern TAG = Pattern.compile("\\[#(\\d{1,9})]");

    @Override
    public Fact<Integer> fact() {
        return FACT;
    }

    @Override
    public @Nullable Integer derive(FactReader reader) {
        String subject = reader.mail().subject();
        Matcher tag = TAG.matcher(subject == null ? "" : subject);
        return tag.find() ? Integer.valueOf(tag.group(1)) : null;
    }
}
