package io.mailweir.parser.wording;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds phrases in a list of words. Phrases and their gaps are short, so the time is linear in the text. */
final class PhraseTree {
    static final String GAP = "…";
    private static final int MAX_GAP_WORDS = 5;

    private static final class Node {
        final Map<String, Node> next = HashMap.newHashMap(1);
        final List<Phrase> ending = new ArrayList<>(0);

        @Nullable
        Node afterGap;
    }

    private final Node root = new Node();

    void add(List<String> words, Phrase phrase) {
        Node node = root;
        for (String word : words) {
            if (word.equals(GAP)) {
                if (node.afterGap == null) {
                    node.afterGap = new Node();
                }
                node = node.afterGap;
            } else {
                node = node.next.computeIfAbsent(word, _ -> new Node());
            }
        }
        node.ending.add(phrase);
    }

    /** Every match, by its start. */
    List<Match> find(List<String> words) {
        List<Match> matches = new ArrayList<>();
        for (int start = 0; start < words.size(); start++) {
            follow(root, words, start, start, matches);
        }
        return matches;
    }

    private static void follow(Node from, List<String> words, int start, int at, List<Match> matches) {
        if (at == words.size()) {
            return;
        }
        String word = words.get(at);
        Node node = from.next.get(word);
        if (node == null) {
            // A site's name may stand anywhere inside a phrase: "domain example.org not found".
            if (at > start && at - start < 2 * MAX_GAP_WORDS && word.indexOf('.') > 0) {
                follow(from, words, start, at + 1, matches);
            }
            return;
        }
        for (Phrase phrase : node.ending) {
            matches.add(new Match(phrase, start, at + 1));
        }
        follow(node, words, start, at + 1, matches);
        if (node.afterGap != null) {
            int limit = Math.min(words.size(), at + 2 + MAX_GAP_WORDS);
            for (int next = at + 1; next < limit && !words.get(next).equals(Words.STOP); next++) {
                follow(node.afterGap, words, start, next, matches);
            }
        }
    }
}
