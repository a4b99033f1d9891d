package jlaunch.it.torque;

import jlaunch.it.SchedulerContract;
import jlaunch.it.Shell;
import jlaunch.it.Site;

class TorqueContractIT extends SchedulerContract {
    @Override
    protected Shell site() {
        return Site.TORQUE;
    }

    @Override
    protected String startCommand() {
        return "tm_spawn";
    }
}
