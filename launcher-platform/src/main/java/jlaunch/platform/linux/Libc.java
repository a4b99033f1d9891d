package jlaunch.platform.linux;

import jlaunch.api.LaunchException;

/** The C library's functions that jlaunch calls, under their own names. All are in glibc 2.17. */
@SuppressWarnings("ImmutableEnumChecker") // The address is looked up on first use and never changes.
enum Libc {
    _exit,
    accept4,
    access,
    bind,
    chdir,
    close,
    connect,
    dlerror,
    dlopen,
    dup2,
    epoll_create1,
    epoll_ctl,
    epoll_wait,
    eventfd,
    eventfd_write,
    fchdir,
    fcntl,
    flock,
    free,
    getcwd,
    getgid,
    gethostname,
    getpeername,
    getpgrp,
    getpid,
    getrlimit,
    getsockname,
    getsockopt,
    getuid,
    ioctl,
    isatty,
    kill,
    listen,
    malloc,
    memcpy,
    memrchr,
    mkdir,
    open,
    pipe2,
    poll,
    posix_spawn,
    posix_spawn_file_actions_adddup2,
    posix_spawn_file_actions_destroy,
    posix_spawn_file_actions_init,
    posix_spawnattr_init,
    posix_spawnattr_setflags,
    posix_spawnattr_setsigdefault,
    posix_spawnattr_setsigmask,
    prctl,
    raise,
    read,
    readlink,
    recvmsg,
    sched_getaffinity,
    sched_setaffinity,
    sendmsg,
    setenv,
    setrlimit,
    setsockopt,
    shutdown,
    sigaction,
    socket,
    socketpair,
    splice,
    strerror,
    strlen,
    syscall,
    tcgetpgrp,
    umask,
    unsetenv,
    waitpid,
    write;

    private volatile long address;

    long address() {
        if (address == 0) {
            address = Native.symbol(0, name());
        }
        return address;
    }

    /** Returns the result, or minus errno. An interrupted call is made again. */
    int call(long... arguments) {
        while (true) {
            int result = (int) pointer(arguments);
            if (result != -1) {
                return result;
            }
            int errno = Native.errno();
            if (errno != Errno.EINTR || this == epoll_wait || this == close) {
                return -errno;
            }
        }
    }

    /** For a call that fails only when the machine is out of something. */
    int require(long... arguments) {
        int result = call(arguments);
        if (result < 0) {
            String hint = result == -Errno.EMFILE ? "; raise the hard limit of open files (ulimit -Hn)" : "";
            throw LaunchException.system(name() + " failed: " + Errno.text(-result) + hint);
        }
        return result;
    }

    long pointer(long... arguments) {
        return Native.call(address(), arguments);
    }
}
