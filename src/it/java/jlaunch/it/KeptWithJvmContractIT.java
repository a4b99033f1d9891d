package jlaunch.it;

/** The same where the keeper cannot take a launch over, and the launch attaches with a JVM of its own. */
class KeptWithJvmContractIT extends KeptContractIT {
    @Override
    protected Shell site() {
        return Place.keptWithJvm(Site.SSH);
    }
}
