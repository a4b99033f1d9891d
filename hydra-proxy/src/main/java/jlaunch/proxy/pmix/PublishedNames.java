package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Call;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.proxy.pmi.JobServices;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;
import jlaunch.proxy.pmix.link.Reply;

/** PMIx's publish and lookup, on the job's name service. What is stored there is a {@code pmix_pdata_t}. */
final class PublishedNames {
    /** How long a lookup that asks to wait, and names no limit, waits. */
    private static final int ENDLESS_SECONDS = 365 * 24 * 3600;

    private final JobServices job;

    /** The lasting names that ranks of this node have published, each with its publisher. */
    private final Map<String, PmixProc> lasting = new HashMap<>();

    PublishedNames(JobServices job) {
        this.job = job;
    }

    /** Those that are to be published. The others are directives. */
    static List<String> keys(Info info) {
        List<String> keys = new ArrayList<>();
        for (PmixValue entry : info.entries()) {
            if (!entry.text().startsWith("pmix.")) {
                keys.add(entry.text());
            }
        }
        return keys;
    }

    void publish(PmixProc publisher, Info info, Consumer<Reply> done) {
        boolean once = info.number(Key.PERSISTENCE, 0) == Pmix.PERSIST_FIRST_READ;
        List<String> keys = keys(info);
        List<Call> calls = new ArrayList<>();
        for (String key : keys) {
            PmixValue value = info.get(key).orElseThrow();
            if (!value.isWhole()) {
                done.accept(Reply.NOT_SUPPORTED);
                return;
            }
            PmixValue datum = PmixValue.struct(Pmix.PDATA, PmixValue.of(publisher), PmixValue.of(key), value);
            calls.add(new Call.Publish(key, datum.write(new Encoder()).toBytes(), once));
        }
        Gather.all(calls, job::call, (List<Call.Result> results) -> {
            for (int i = 0; i < results.size(); i++) {
                if (results.get(i).ok() && !once) {
                    lasting.put(keys.get(i), publisher);
                }
            }
            done.accept(status(results, Pmix.ERR_DUPLICATE_KEY));
        });
    }

    void lookUp(List<String> keys, Info directives, Consumer<Reply> done) {
        long limit = directives.number(Key.TIMEOUT, 0);
        int seconds =
                !directives.isOn(Key.WAIT) ? 0 : limit > 0 ? (int) Math.min(limit, ENDLESS_SECONDS) : ENDLESS_SECONDS;
        List<Call> calls = new ArrayList<>();
        keys.forEach(key -> calls.add(new Call.Lookup(key, seconds)));
        Gather.all(calls, job::call, (List<Call.Result> results) -> {
            List<PmixValue> found = new ArrayList<>();
            for (Call.Result result : results) {
                if (result.ok()) {
                    found.add(datum(result.data()));
                }
            }
            found.removeIf(datum -> datum.type() != Pmix.PDATA);
            done.accept(found.isEmpty() ? Reply.NOT_FOUND : new Reply(Pmix.SUCCESS, found));
        });
    }

    void unpublish(PmixProc publisher, List<String> keys, Consumer<Reply> done) {
        List<String> gone = new ArrayList<>(keys);
        if (keys.isEmpty()) {
            lasting.forEach((key, owner) -> {
                if (owner.equals(publisher)) {
                    gone.add(key);
                }
            });
        }
        List<Call> calls = new ArrayList<>();
        for (String key : gone) {
            lasting.remove(key);
            calls.add(new Call.Unpublish(key));
        }
        Gather.all(calls, job::call, (List<Call.Result> results) -> done.accept(status(results, Pmix.ERR_NOT_FOUND)));
    }

    /** A rank of the same job may have published the name over PMI, in that protocol's form. */
    private static PmixValue datum(byte[] stored) {
        try {
            PmixValue datum = PmixValue.read(new Decoder(stored));
            return datum.items().size() == 3 ? datum : PmixValue.UNKNOWN;
        } catch (LaunchException e) {
            return PmixValue.UNKNOWN;
        }
    }

    private static Reply status(List<Call.Result> results, int failure) {
        return results.stream().allMatch(Call.Result::ok) ? Reply.DONE : new Reply(failure, List.of());
    }
}
