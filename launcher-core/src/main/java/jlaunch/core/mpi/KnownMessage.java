package jlaunch.core.mpi;

import java.util.List;

/** What a library's message means, and the words by which it is recognised. */
public record KnownMessage(String explanation, List<String> signs) {
    public KnownMessage(String explanation, String... signs) {
        this(explanation, List.of(signs));
    }
}
