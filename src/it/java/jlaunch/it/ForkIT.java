package jlaunch.it;

import java.util.Collections;
import java.util.List;

class ForkIT extends AdapterContract {
    @Override
    protected Shell site() {
        return Site.FORK;
    }

    @Override
    protected String startCommand() {
        return "--node node2";
    }

    @Override
    protected List<String> hostNames() {
        return Collections.nCopies(3, Machine.run("hostname").stdout().strip());
    }
}
