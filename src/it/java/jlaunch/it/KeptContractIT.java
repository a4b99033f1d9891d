package jlaunch.it;

/** A launch on kept proxies behaves like one that starts its own. */
class KeptContractIT extends AdapterContract {
    @Override
    protected Shell site() {
        return Place.kept(Site.SSH);
    }

    @Override
    protected String startCommand() {
        return "--node node2";
    }
}
