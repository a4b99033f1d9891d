package jlaunch.ssh;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ProxyRequest;

/** rsh, or any agent that takes {@code HOST COMMAND}: it gets no option but what the user has asked for. */
public final class RshLauncher extends RemoteShell {
    @Override
    public String name() {
        return "rsh";
    }

    @Override
    List<String> options(ProxyRequest request) {
        return List.of();
    }

    @Override
    List<String> destination(ProxyRequest request, String host) {
        String user = request.users().get(host);
        List<String> words = new ArrayList<>(user == null ? List.of() : List.of("-l", user));
        words.add(host);
        return words;
    }
}
