package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;
import jlaunch.proxy.pmix.link.Reply;

/** Answers {@code PMIx_Query_info}. libpmix does not say who asks, so the answers cover all the jobs of one server. */
final class Queries {
    /** The directives of a spawn that {@link SpawnedApp} reads. */
    private static final String SPAWN_SUPPORT =
            String.join(",", Key.HOST, Key.ADD_HOST, Key.HOSTFILE, Key.ADD_HOSTFILE, Key.WDIR, Key.SET_ENVAR);

    private record Question(String key, Info qualifiers) {
        String qualifier(String name) {
            return qualifiers.get(name).orElse(PmixValue.UNKNOWN).text();
        }
    }

    private final List<PmixRequests> jobs;

    Queries(List<PmixRequests> jobs) {
        this.jobs = jobs;
    }

    /** Takes each {@code pmix_query_t}, and gives an entry for every key that has an answer. */
    void answer(List<PmixValue> queries, Consumer<Reply> done) {
        List<Question> questions = new ArrayList<>();
        for (PmixValue query : queries) {
            query.item(0)
                    .texts()
                    .forEach(key -> questions.add(
                            new Question(key, new Info(query.item(1).items()))));
        }
        Gather.all(questions, this::answer, (List<Reply> replies) -> {
            Info results = new Info();
            int status = Pmix.SUCCESS;
            for (int i = 0; i < replies.size(); i++) {
                if (replies.get(i).ok()) {
                    results.add(questions.get(i).key, replies.get(i).value());
                } else {
                    status = replies.get(i).status();
                }
            }
            boolean partly = status != Pmix.SUCCESS && !results.entries().isEmpty();
            done.accept(new Reply(partly ? Pmix.QUERY_PARTIAL_SUCCESS : status, results.entries()));
        });
    }

    private void answer(Question question, Consumer<Reply> done) {
        switch (question.key) {
            case Key.QUERY_NAMESPACES -> done.accept(Reply.of(PmixValue.of(String.join(",", worlds()))));
            case Key.QUERY_SPAWN_SUPPORT -> done.accept(Reply.of(PmixValue.of(SPAWN_SUPPORT)));
            // An MPI library adds the sets that the standard asks for, and jlaunch defines no others.
            case Key.QUERY_NUM_PSETS -> done.accept(Reply.of(PmixValue.of(Pmix.SIZE, 0)));
            case Key.QUERY_PSET_NAMES -> done.accept(Reply.of(PmixValue.of("")));
            case Key.QUERY_NUM_GROUPS -> done.accept(Reply.of(PmixValue.of(Pmix.SIZE, groups().size())));
            case Key.QUERY_GROUP_NAMES -> done.accept(Reply.of(PmixValue.of(String.join(",", groups().keySet()))));
            case Key.QUERY_GROUP_MEMBERSHIP -> {
                List<PmixProc> members = groups().get(question.qualifier(Key.GROUP_ID));
                done.accept(members == null ? Reply.NOT_FOUND : Reply.of(PmixValue.arrayOf(members)));
            }
            case Key.QUERY_PROC_TABLE -> table(question.qualifier(Key.NSPACE), false, done);
            case Key.QUERY_LOCAL_PROC_TABLE -> table(question.qualifier(Key.NSPACE), true, done);
            default -> done.accept(Reply.NOT_SUPPORTED);
        }
    }

    private void table(String world, boolean localOnly, Consumer<Reply> done) {
        for (PmixRequests job : jobs) {
            if (job.worlds.has(world)) {
                job.describe(world, localOnly, rows -> done.accept(Reply.of(PmixValue.array(Pmix.PROC_INFO, rows))));
                return;
            }
        }
        done.accept(Reply.NOT_FOUND);
    }

    private List<String> worlds() {
        List<String> names = new ArrayList<>();
        jobs.forEach(job -> job.worlds.everybody().forEach(all -> names.add(all.world())));
        return names;
    }

    private Map<String, List<PmixProc>> groups() {
        Map<String, List<PmixProc>> all = new LinkedHashMap<>();
        jobs.forEach(job -> all.putAll(job.groups));
        return all;
    }
}
