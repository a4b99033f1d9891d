package jlaunch.proxy.pmix.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.wire.Encoder;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LinkTest {
    private final List<Runnable> pending = new ArrayList<>();
    private final List<byte[]> replies = new ArrayList<>();
    private final Link helper = new Link(replies::add, (call, done) -> {
        String word = call.string();
        pending.add(() -> done.accept(Reply.of(PmixValue.of(word + "!"))));
    });
    private final Link proxy = new Link(helper::receive, (_, done) -> done.accept(Reply.DONE));

    @Test
    void repliesFindTheirCallsInAnyOrderAndOnlyOnce() {
        List<String> heard = new ArrayList<>();
        for (String word : List.of("a", "b")) {
            Consumer<Reply> done = reply -> heard.add(word + reply.value().text());
            proxy.call(new Encoder().string(word), done);
        }

        pending.reversed().forEach(Runnable::run);
        replies.forEach(proxy::receive);

        assertThat(heard).containsExactly("bb!", "aa!");
        assertThatThrownBy(() -> proxy.receive(replies.getFirst())).isInstanceOf(LaunchException.class);
    }

    /** A library can write over its helper's memory. */
    @Property(seed = "1", tries = 500)
    void junkIsAtWorstMalformed(@ForAll byte[] frame) {
        pending.clear();
        try {
            helper.receive(frame);
            assertThat(pending).hasSize(1);
        } catch (LaunchException e) {
            assertThat(e.reason()).contains("malformed");
        }
    }
}
