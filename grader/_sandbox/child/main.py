"""Entry point of the warm interpreter, and of a session without a sandbox."""

import gc
import json
import os
import queue
import signal
import socket
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from . import reach


def main(argument: str) -> NoReturn:
    settings = json.loads(argument)
    sys.argv[:] = ["ipykernel_launcher.py"]
    view = reach.survey(settings["hidden"], settings["readable"], settings["private"])
    # Before any library is imported: a course's own numpy.py must not be.
    sys.path[:] = view.import_path
    if "requests" in settings:
        _warm(socket.socket(fileno=settings["requests"]), view, settings["plots"], settings["landlock"])
    else:
        _plain(Path(settings["folder"]), settings["limits"], settings["user"])
    os._exit(0)


def _warm(requests: socket.socket, view: reach.View, plots: bool, landlock: int) -> None:
    from .usage import remove

    root = Path.cwd()
    try:
        gc.disable()
        from .confine import Confinement
        from .interpreter import Interpreter
        from .supervisor import Supervisor

        interpreter = Interpreter()
        interpreter.warm_up(plots)
        confinement = Confinement(dict.fromkeys(reach.allowed(view)), landlock, root)

        def session(channel: int, request: dict[str, Any]) -> None:
            folder, limits = Path(request["folder"]), request["limits"]
            with open(channel, "wb", closefd=False) as replies, open(channel, "rb") as lines:
                try:
                    confinement.apply(folder, limits, keep=channel, own_tmp=request["tmp"])
                    interpreter.move_in(folder, limits["output_kb"])
                except Exception as error:
                    os.write(channel, f"{error!r}\n".encode())
                else:
                    gc.enable()
                    interpreter.serve(lines, replies)

        supervisor = Supervisor(requests, session)
        # The collector would otherwise write to every object, and each session would copy every page.
        gc.freeze()
    except Exception as error:
        requests.send(json.dumps(f"{type(error).__name__}: {error}").encode())
    else:
        requests.send(b'""')
        supervisor.run()
    finally:
        remove(root)


def _plain(folder: Path, limits: dict[str, Any], user: int | None) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    try:
        from .interpreter import Interpreter

        interpreter = Interpreter()
        if sys.platform == "linux":
            from .kernel import set_resource_limits

            set_resource_limits(limits)
        if user is not None:
            from .kernel import become

            become(user, folder)
        interpreter.move_in(folder, limits["output_kb"])
    except Exception as error:
        replies.write(f"{error!r}\n".encode())
        replies.flush()
    else:
        interpreter.serve(_until_the_grader_ends(requests), replies)


def _until_the_grader_ends(requests: BinaryIO) -> Iterable[bytes]:
    """Reads in a thread, so that even an endless cell stops when the grader is killed."""
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in requests:
            lines.put(line)
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return iter(lines.get, b"")
