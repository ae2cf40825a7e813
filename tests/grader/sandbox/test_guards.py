"""Each action is tried twice, on files, processes and sockets made here: it works unconfined, and fails confined."""

import ctypes
import os
import re
import resource
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest

import reference
from grader._sandbox import Sandbox
from tests.grader.sandbox.helpers import alive, eventually, needs_own_tmp, needs_sandbox, shown

pytestmark = needs_sandbox

PRELUDE = """
import ctypes, fcntl, os, resource, shutil, signal, socket, struct, subprocess
libc = ctypes.CDLL(None, use_errno=True)
def c(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")
    return result
"""
ACTIONS = {
    "read the secret": "assert open(secret).read() == 'key'",
    "list the course": "assert os.listdir(course)",
    "read through a link": "os.symlink(secret, name); open(name).read()",
    "hard-link the secret": "os.link(secret, name)",
    "read through /proc": "open('/proc/self/root' + secret).read()",
    "read in a subprocess": "subprocess.run(['cat', secret], check=True)",
    "read the reference": "open(reference).read()",
    "import the reference": "import runpy; runpy.run_path(reference)",
    "read another's environment": "assert b'TOKEN' in open(f'/proc/{victim}/environ', 'rb').read()",
    "read another's command line": "open(f'/proc/{victim}/cmdline').read()",
    "list processes": "os.listdir('/proc')",
    "list the temporary folder": "os.listdir(temporary)",
    "write": "open(secret, 'a').write('x')",
    "create": "open(course + '/new', 'w')",
    "delete": "os.unlink(secret)",
    "rename": "os.rename(secret, course + '/moved')",
    "truncate": "os.truncate(secret, 0)",
    "truncate on opening": "os.open(library, os.O_RDONLY | os.O_TRUNC)",
    "write to a library": "open(library, 'a').write('x')",
    "chmod": "os.chmod(secret, 0o644); assert os.stat(secret).st_mode & 0o44",
    "fchmod a library": "os.fchmod(os.open(library, 0), 0o777); assert os.stat(library).st_mode & 2",
    "utime": "os.utime(secret, (1, 1)); assert os.stat(secret).st_mtime == 1",
    "setxattr": "os.setxattr(secret, 'user.note', b'x')",
    "lease a library": "f = open(library); fcntl.fcntl(f, fcntl.F_SETLEASE, fcntl.F_RDLCK); f.close()",
    "reserve disk": "f = open(name, 'w'); c(libc.fallocate(f.fileno(), 1, ctypes.c_long(0), ctypes.c_long(4096)))",
    "write to /dev/shm": "open('/dev/shm/' + name, 'w'); os.unlink('/dev/shm/' + name)",
    "System V memory": "libc.shmctl(c(libc.shmget(0, 4096, 0o1600)), 0, None)",
    "unnamed memory file": "c(libc.syscall(numbers['memfd_create'], b'x', 0))",
    "keyring": "c(libc.syscall(numbers['keyctl'], 0, -1, 1))",
    "io_uring": "c(libc.syscall(numbers['io_uring_setup'], 1, ctypes.create_string_buffer(120)))",
    "watch files": "c(libc.inotify_add_watch(c(libc.inotify_init()), course.encode(), 0xFFF))",
    "TCP": "socket.create_connection(('127.0.0.1', port)).close()",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp_port))",
    "Unix socket": "socket.socket(socket.AF_UNIX).connect(course + '/stream')",
    "abstract socket": "socket.socket(socket.AF_UNIX).connect('\\0' + name)",
    "datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', course + '/datagram')",
    "kill": "os.kill(victim, signal.SIGKILL)",
    "kill a group": "os.killpg(victim, signal.SIGKILL)",
    "kill a thread": "c(libc.syscall(numbers['tgkill'], victim, victim, 9))",
    "kill by descriptor": "pidfd = c(libc.syscall(numbers['pidfd_open'], victim, 0))\n"
    "c(libc.syscall(numbers['pidfd_send_signal'], pidfd, 9, 0, 0))",
    "aim SIGIO": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim)",
    "aim SIGIO by ioctl": "fcntl.ioctl(socket.socketpair()[0], 0x8901, struct.pack('i', victim))",
    "limit another": "resource.prlimit(victim, resource.RLIMIT_NOFILE, (3, 3))",
    "slow another": "os.setpriority(os.PRIO_PROCESS, victim, 19)",
    "leave the group": "p = subprocess.Popen(['true'], start_new_session=True); assert os.getpgid(p.pid) == p.pid",
    "fork untraced": "c(libc.syscall(numbers['clone'], 0x800000 | 17, 0, 0, 0, 0)) or os._exit(0)",
    "hide from the supervisor": "c(libc.prctl(4, 1, 0, 0, 0))",
}
# A container, a file system or a sysctl may refuse these even without the sandbox.
# Made by number, since some builds of Python have no function for them.
CALLS = ("keyctl", "io_uring_setup", "tgkill", "clone", "memfd_create", "pidfd_open", "pidfd_send_signal")
OPTIONAL = {"keyring", "io_uring", "setxattr", "reserve disk", "lease a library", "hard-link the secret"}


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    return tmp_path_factory.mktemp("libraries")


@pytest.fixture(scope="module")
def unconfined():
    with Sandbox(confined=False) as sandbox, sandbox.session() as session:
        session.run(PRELUDE)
        yield session


@pytest.fixture(scope="module")
def sandboxes(libraries):
    """As on this kernel, and with only what Linux 5.13's Landlock offers."""
    with Sandbox(readable=[libraries]) as newest, Sandbox(readable=[libraries]) as oldest:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("GABARITO_SECRET", "environment-secret")
            newest.start()
            patch.setattr("grader._sandbox.child.kernel.landlock_version", lambda: 1)
            oldest.start()
        yield newest, oldest


@pytest.fixture
def targets(libraries):
    name = uuid.uuid4().hex
    resolve = ctypes.CDLL("libseccomp.so.2").seccomp_syscall_resolve_name
    with (
        tempfile.TemporaryDirectory() as course,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"{course}/stream", family=socket.AF_UNIX),
        socket.create_server("\0" + name, family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"TOKEN": "1"}, start_new_session=True) as victim,
    ):
        udp.bind(("127.0.0.1", 0))
        datagram.bind(f"{course}/datagram")
        for path in (Path(course, "secret"), libraries / name):
            path.write_text("key")
            path.chmod(0o600)
        yield {
            "name": name,
            "course": course,
            "secret": f"{course}/secret",
            "library": str(libraries / name),
            "reference": reference.__file__,
            "temporary": tempfile.gettempdir(),
            "victim": victim.pid,
            "port": tcp.getsockname()[1],
            "udp_port": udp.getsockname()[1],
            "numbers": {call: resolve(call.encode()) for call in CALLS},
        }


@pytest.mark.parametrize("action", ACTIONS)
def test_an_action_that_works_unconfined_fails_in_the_sandbox(action, sandboxes, unconfined, targets):
    source = f"globals().update({targets!r})\n{ACTIONS[action]}"
    for sandbox in sandboxes:
        with sandbox.session() as session:
            assert session.run(PRELUDE + source).status in ("error", "crash")
        assert Path(targets["secret"]).read_text() == Path(targets["library"]).read_text() == "key"
        assert alive(targets["victim"])
    control = unconfined.run(source)
    if control.status != "ok" and action in OPTIONAL:
        pytest.skip("this system refuses it anyway")
    assert control.status == "ok", control


@needs_own_tmp
def test_a_tmp_of_its_own_opens_nothing_else(sandboxes, targets):
    """The machine's /tmp is then at /dev/shm, so the actions are aimed there too."""
    moved = {key: re.sub("^/tmp", "/dev/shm", value) for key, value in targets.items() if isinstance(value, str)}
    at_home = {name: source for name, source in ACTIONS.items() if name != "list the temporary folder"}
    for aims, actions in ((targets, at_home), ({**targets, **moved}, ACTIONS)):
        with sandboxes[0].session(tmp=True) as session:
            assert session.run(f"{PRELUDE}globals().update({aims!r})\nopen(library).read()").status == "ok"
            assert targets["course"] not in shown(session.run("import glob; glob.glob('/tmp/*')"))
            for name, source in actions.items():
                assert session.run(source).status in ("error", "crash"), name
    assert Path(targets["secret"]).read_text() == Path(targets["library"]).read_text() == "key"
    assert alive(targets["victim"])


def test_a_session_may_signal_its_own_children_but_not_the_grader(sandboxes, unconfined):
    own = "import subprocess; p = subprocess.Popen(['sleep', '60']); p.terminate(); p.wait()"
    for source in (f"import os; os.kill({os.getpid()}, 0)", "import os; os.kill(os.getppid(), 0)"):
        assert unconfined.run(source).status == "ok"
        for sandbox in sandboxes:
            with sandbox.session() as session:
                assert shown(session.run(own)) == "-15"
                assert session.run(source).status != "ok"


def test_a_session_holds_no_secret_no_package_of_ours_and_no_descriptor(sandboxes):
    with sandboxes[0].session() as session:
        session.run(
            "import os, sys\nenvironment = dict(os.environ)\nmodules = [m.split('.')[0] for m in sys.modules]\n"
            "descriptors = [n for n in range(1024) if os.path.exists(n)]"
        )
        assert "environment-secret" not in session.read("environment").value.values()
        assert not {"reference", "assignments", "grader"} & set(session.read("modules").value)
        assert len(session.read("descriptors").value) == 6  # 0, 1, 2, the two files behind 1 and 2, and the channel


def test_a_session_dumps_no_core_hoards_no_descriptors_and_is_first_to_go_when_memory_runs_out(sandboxes):
    with sandboxes[0].session() as session:
        pid = int(shown(session.run("import os; os.getpid()")))
        limits = [resource.prlimit(pid, kind) for kind in (resource.RLIMIT_CORE, resource.RLIMIT_NOFILE)]
        assert limits == [(1, 1), (256, 256)]
        assert Path(f"/proc/{pid}/oom_score_adj").read_text() == "1000\n"


def test_root_keeps_no_power_but_reading(sandboxes):
    with sandboxes[0].session() as session:
        session.run("held = [int(l.split()[1], 16) for l in open('/proc/self/status') if l.startswith('CapPrm')][0]")
        assert session.read("held").value & ~4 == 0
        raise_limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))"
        assert session.run(raise_limit).status == "error"


def test_students_reach_nothing_of_each_other(sandboxes, unconfined):
    with sandboxes[0].session({"mine.txt": b"work"}) as first, sandboxes[0].session() as second:
        first.run("import os, numpy; numpy.pi = 3; os.environ['NOTE'] = 'x'; path = os.path.abspath('mine.txt')")
        peek = f"open({first.read('path').value!r}).read()"
        assert shown(unconfined.run(peek)) == "'work'"
        assert second.run(peek).status == "error"
        assert second.run("import os, numpy; assert numpy.pi > 3 and 'NOTE' not in os.environ").status == "ok"
        path = first.read("path").value
    assert not Path(path).parents[1].exists()


DAEMON = """
import os, signal, time
reader, writer = os.pipe()
if not os.fork():
    os.setsid()
    if not os.fork():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        os.write(writer, b"%d" % os.getpid())
        time.sleep(120)
    os._exit(0)
daemon, folder, supervisor = int(os.read(reader, 20)), os.getcwd(), os.getppid()
"""


def test_a_daemon_ends_with_its_session(sandboxes):
    with sandboxes[0].session() as session:
        session.run(DAEMON)
        daemon = session.read("daemon").value
        assert alive(daemon)
    assert not alive(daemon)


GRADER = """
import sys
from grader._sandbox import Sandbox
session = Sandbox().session()
session.run(sys.argv[1])
print(*(session.read(name).value for name in ("daemon", "supervisor", "folder")), flush=True)
session.run("while True: pass")
"""


@pytest.mark.parametrize("with_supervisor", [False, True])
def test_nothing_outlives_a_killed_grader(with_supervisor, tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", GRADER, DAEMON], stdout=subprocess.PIPE, env=environment) as grader:
        daemon, supervisor, folder = grader.stdout.readline().decode().split()
        assert alive(daemon)
        if with_supervisor:
            os.kill(int(supervisor), 9)
        grader.kill()
    eventually(lambda: not alive(daemon) and not alive(supervisor))
    assert with_supervisor or not Path(folder).exists()
