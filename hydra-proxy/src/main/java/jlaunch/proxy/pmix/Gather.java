package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Asks several questions at once. */
final class Gather {
    private Gather() {}

    /** Gives the answers in the order of the questions, when the last has come. */
    static <Q, A> void all(List<Q> questions, BiConsumer<Q, Consumer<A>> ask, Consumer<List<A>> done) {
        if (questions.isEmpty()) {
            done.accept(List.of());
        }
        SortedMap<Integer, A> answers = new TreeMap<>();
        for (int i = 0; i < questions.size(); i++) {
            int index = i;
            ask.accept(questions.get(i), answer -> {
                answers.put(index, answer);
                if (answers.size() == questions.size()) {
                    done.accept(new ArrayList<>(answers.values()));
                }
            });
        }
    }
}
