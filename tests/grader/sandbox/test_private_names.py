"""The private names of CPython, IPython and NumPy that marking relies on. An upgrade that moves one fails here."""

import _multiprocessing
import _posixshmem
import inspect
import re
import sys
from multiprocessing import connection, context, heap, shared_memory, synchronize

import numpy as np
import pytest
from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell

from grader._sandbox.child.blame import CELL_PREFIX
from grader._sandbox.child.shell import Shell


def test_every_private_method_that_our_shell_replaces_still_exists():
    replaced = [name for name, value in vars(Shell).items() if re.match("_[^_]", name) and inspect.isfunction(value)]
    assert replaced and all(f"self.{name}(" in inspect.getsource(InteractiveShell) for name in replaced)


def test_ipython_names_cells_and_exit_codes_as_we_expect():
    assert CachingCompiler().cache("x = 1").startswith(CELL_PREFIX)
    assert "_exit_code" in inspect.getsource(InteractiveShell.system_piped)
    assert '["_dh"] = self.history_manager.dir_hist' in inspect.getsource(InteractiveShell.init_user_ns)


def test_the_checkers_guard_watches_the_module_that_holds_allclose():
    assert inspect.unwrap(np.allclose).__globals__ is vars(sys.modules["numpy._core.numeric"])


@pytest.mark.skipif(sys.platform != "linux", reason="only the sandbox replaces them")
def test_multiprocessing_still_goes_through_the_names_that_we_replace():
    assert _multiprocessing.SemLock(kind=1, value=1, maxvalue=1, name="/gabarito-test", unlink=True).name is None
    assert "_multiprocessing.SemLock._rebuild(*state)" in inspect.getsource(synchronize)
    assert synchronize.sem_unlink is _multiprocessing.sem_unlink
    assert shared_memory._posixshmem is _posixshmem and {"shm_open", "shm_unlink"} <= set(vars(_posixshmem))
    listener = inspect.getsource(connection.Listener)
    assert "SocketListener(" in listener and "SocketClient(" in inspect.getsource(connection.Client)
    assert set(re.findall(r"self\._listener\.(\w+)", listener)) == {"accept", "_address", "_last_accepted"}
    assert heap.Arena._dir_candidates == ["/dev/shm"]
    assert context._concrete_contexts["forkserver"].get_start_method() == "forkserver"
    assert context._default_context._default_context in context._concrete_contexts.values()
