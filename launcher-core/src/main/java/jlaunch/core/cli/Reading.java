package jlaunch.core.cli;

import java.util.function.Function;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Caller;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.site.Site;
import jlaunch.core.site.SiteFiles;
import jlaunch.platform.io.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * What a call of the start script asks for, read the same way in its own JVM and in a keeper's. The caller and the site
 * file are only looked at when they are first needed, which may block.
 */
public final class Reading {
    private final Environment environment;
    private final Function<Environment, Caller> callerWith;
    private final ModeLine asked;
    private @Nullable Caller caller;
    private @Nullable Site site;

    /** {@code callerWith} describes the calling process, given the variables that it passes on. */
    public Reading(Invocation invocation, Function<Environment, Caller> callerWith) {
        environment = invocation.environment();
        this.callerWith = callerWith;
        asked = ModeLine.parse(invocation.arguments(), environment).standingIn(invocation.calledAs(), this::caller);
    }

    public ModeLine asked() {
        return asked;
    }

    public Caller caller() {
        if (caller == null) {
            caller = callerWith.apply(Apps.withoutStale(environment));
        }
        return caller;
    }

    public Site site() {
        if (site == null) {
            site = SiteFiles.load(environment);
        }
        return site;
    }

    /** For a line that is one launch. */
    public LaunchRequest request() {
        return Requests.launch(asked.line(), caller(), site());
    }
}
