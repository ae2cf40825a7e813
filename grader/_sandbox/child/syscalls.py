"""The system calls left to student code. Any other, including those of future kernels, does not exist for it."""

import errno
import fcntl
import os
import socket
import tempfile
import termios

import pyseccomp as seccomp
from pyseccomp import EQ, MASKED_EQ, NE, Arg

# Those that take a path are Landlock's to judge.
_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek _llseek close close_range
    dup dup2 dup3 pipe pipe2 sendfile copy_file_range splice fsync fdatasync ftruncate fadvise64 flock creat
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat
    mknod mknodat umask brk mmap munmap mremap mprotect madvise msync mincore membarrier get_mempolicy mbind
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd2
    futex set_robust_list set_tid_address rseq arch_prctl restart_syscall fork vfork execve exit exit_group wait4 waitid
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack pause
    alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit setrlimit getrusage getpriority getcpu getrandom uname sysinfo sched_yield sched_getaffinity
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
""".split()  # noqa: SIM905
# Landlock does not cover these, and `shutil.copy` needs them to succeed: they do, and change nothing. A process
# that could leave its group could outlive its session.
_IGNORED = "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes setsid setpgid".split()  # noqa: SIM905
_NO_ATTRIBUTES = [
    f"{prefix}{verb}xattr" for prefix in ("", "l", "f") for verb in ("get", "list", "set", "remove")
]  # fmt: skip
SIGNALS = ("kill", "tkill", "tgkill")
# Not F_SETOWN or FIOSETOWN, which aim signals at other processes; nor leases, which stall other readers.
_FCNTL = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
    *(fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),
)
_IOCTL = (termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX, termios.TCGETS, termios.TIOCGWINSZ)
_PR_SET_NAME, _PR_GET_NAME = 15, 16
# CLONE_PARENT, CLONE_UNTRACED, and every CLONE_NEW*.
_ESCAPING_CLONE = 0x8000 | 0x800000 | 0x7E020000


def program(signals_are_scoped: bool) -> bytes:
    """The filter as BPF. Before Landlock 6 (Linux 6.12), the supervisor looks at each signal's target."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def add(action: int, name: str, *conditions: Arg) -> None:
        # An older libseccomp does not know the newest names, and the C library does without those calls.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *conditions)

    for action, names in (
        (seccomp.ALLOW, _ALLOWED),
        (seccomp.ERRNO(0), _IGNORED),
        (seccomp.ERRNO(errno.ENOTSUP), _NO_ATTRIBUTES),
        (seccomp.ERRNO(errno.EACCES), ("socket", "truncate")),
        (seccomp.ALLOW if signals_are_scoped else seccomp.TRACE(0), SIGNALS),
    ):
        for name in names:
            add(action, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Landlock 3, opening a file for reading with O_TRUNC would empty it.
        add(seccomp.ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(seccomp.ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # `Path.touch` creates a file only after failing to set its time to "now", so that form must fail.
    add(seccomp.ERRNO(0), "utimensat", Arg(2, NE, 0))
    add(seccomp.ERRNO(0), "utimensat", Arg(1, EQ, 0))
    for name, commands in (("fcntl", _FCNTL), ("ioctl", _IOCTL)):
        for command in commands:
            add(seccomp.ALLOW, name, Arg(1, EQ, command))
    for option in (_PR_SET_NAME, _PR_GET_NAME):
        add(seccomp.ALLOW, "prctl", Arg(0, EQ, option))
    add(seccomp.ALLOW, "prlimit64", Arg(0, EQ, 0))
    add(seccomp.ALLOW, "clone", Arg(0, MASKED_EQ, _ESCAPING_CLONE, 0))
    # asyncio needs a pair. A datagram pair could still send to any named socket.
    add(seccomp.ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
