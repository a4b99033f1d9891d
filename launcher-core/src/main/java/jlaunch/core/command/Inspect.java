package jlaunch.core.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.core.cli.Json;
import jlaunch.core.cli.ModeLine;
import jlaunch.core.cli.Option;
import jlaunch.core.inspect.Launches;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.platform.io.Join;
import jlaunch.platform.linux.Self;

/** {@code --inspect}: asks a running launch of this user's, and those inside it, where their ranks stand. */
final class Inspect implements Mode {
    /** Nothing was inspected: there is no such launch, or there are several to choose from. */
    private static final int NOT_INSPECTED = 1;

    private final Frontend frontend;
    private final boolean json;
    private final Optional<Integer> wanted;

    private record Found(int pid, String command) {}

    /** Either the launches to ask, or those to choose from. */
    private record Search(List<Found> launches, boolean isAmbiguous) {}

    Inspect(Frontend frontend, ModeLine asked) {
        this.frontend = frontend;
        json = Json.isWanted("--inspect", asked.options().value(Option.INSPECT).orElse(""));
        if (asked.command().size() > 1 || asked.line().segments().size() > 1) {
            throw LaunchException.input("--inspect takes one pid at most");
        }
        wanted = asked.command().stream()
                .findFirst()
                .map(word -> Words.number("the pid for --inspect", word, 1, Integer.MAX_VALUE));
    }

    @Override
    public void start() {
        frontend.loop().offload(this::search, this::found, this::fail);
    }

    private Search search() {
        Launches launches = new Launches();
        List<Integer> tops = wanted.map(List::of).orElseGet(launches::outermost);
        List<Integer> pids = tops.size() == 1 ? launches.within(tops.getFirst()) : tops;
        return new Search(
                pids.stream().map(pid -> new Found(pid, Launches.command(pid))).toList(), tops.size() > 1);
    }

    private void found(Search search) {
        if (search.isAmbiguous) {
            frontend.console().say("you have " + search.launches.size() + " launches here; name one by its pid");
            print(
                    search.launches,
                    launch -> json
                            ? Json.text(Json.object("pid", launch.pid, "command", launch.command))
                            : launch.pid + "  " + launch.command);
            frontend.end(NOT_INSPECTED);
        } else if (search.launches.isEmpty()) {
            none();
        } else {
            ask(search.launches);
        }
    }

    private void none() {
        frontend.console()
                .say("no launch of yours"
                        + wanted.map(pid -> " with pid " + pid).orElse("") + " is running on " + Self.hostName());
        frontend.end(NOT_INSPECTED);
    }

    private void ask(List<Found> launches) {
        String[] answers = new String[launches.size()];
        Join all = new Join(launches.size(), () -> {
            List<String> parts = new ArrayList<>();
            for (String answer : answers) {
                if (answer != null) {
                    parts.add(answer);
                }
            }
            if (parts.isEmpty()) {
                none();
            } else {
                print(parts, part -> part);
                frontend.end(0);
            }
        });
        for (int i = 0; i < answers.length; i++) {
            int index = i;
            Found launch = launches.get(i);
            frontend.loop()
                    .offload(
                            () -> Launches.ask(launch.pid, json),
                            answer -> {
                                answer.ifPresent(text -> answers[index] = headed(launch, text.stripTrailing()));
                                all.run();
                            },
                            this::fail);
        }
    }

    private String headed(Found launch, String answer) {
        if (json) { // The answer is an object.
            return "{\"pid\": " + launch.pid + ", \"command\": " + Json.text(launch.command) + ", "
                    + answer.substring(1);
        }
        return "pid " + launch.pid + ": " + launch.command + (answer.isEmpty() ? "" : "\n" + answer);
    }

    private <T> void print(List<T> items, Function<T, String> text) {
        List<String> parts = items.stream().map(text).toList();
        frontend.console()
                .print(json ? "{\"launches\": [" + String.join(", ", parts) + "]}\n" : String.join("\n", parts) + "\n");
    }

    private void fail(LaunchException error) {
        if (!frontend.hasEnded()) {
            frontend.console().say(error.reason());
            frontend.end(error.category().exitStatus());
        }
    }
}
