package jlaunch.it;

class JschIT extends SshContract {
    /** An ssh that fails comes first on the PATH, as good as none. */
    @Override
    protected Shell site() {
        return Site.JSCH.after("mkdir ../bin; ln -s /bin/false ../bin/ssh; PATH=${PWD%/*}/bin:$PATH");
    }

    @Override
    protected String startCommand() {
        return "jsch node2";
    }
}
