package jlaunch.platform.linux;

import jlaunch.api.LaunchException;

/** The C library's functions that jlaunch calls, under their own names. All are in glibc 2.17. */
@SuppressWarnings("ImmutableEnumChecker") // The address is looked up on first use and never changes.
enum Libc {
    __errno_location,
    _exit,
    accept4,
    access,
    bind,
    chdir,
    clone,
    clock_gettime,
    close,
    connect,
    dlerror,
    dlopen,
    dup2,
    dup3,
    epoll_create1,
    epoll_ctl,
    epoll_wait,
    eventfd,
    eventfd_write,
    execve,
    fchdir,
    fcntl,
    flock,
    free,
    freeifaddrs,
    getcontext,
    getcwd,
    getgid,
    gethostname,
    getifaddrs,
    getpeername,
    getpgrp,
    getpid,
    getrusage,
    getsockname,
    getsockopt,
    getuid,
    ioctl,
    isatty,
    kill,
    listen,
    makecontext,
    malloc,
    memcpy,
    memrchr,
    memset,
    mkdir,
    open,
    pipe2,
    poll,
    prctl,
    pread,
    prlimit,
    pthread_sigmask,
    ptrace,
    raise,
    read,
    readlink,
    recvmsg,
    sched_getcpu,
    sched_setaffinity,
    sendmsg,
    setcontext,
    setpgid,
    setrlimit,
    setsid,
    setsockopt,
    sigaction,
    socket,
    socketpair,
    splice,
    strerror,
    strlen,
    syscall,
    tcgetpgrp,
    umask,
    wait4,
    waitid,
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
