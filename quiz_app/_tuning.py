"""Process-wide settings that let one server keep up with a class. None changes what a page does."""

import gc
import os
import socket
import zlib
from functools import cache

from streamlit import config


def tune(port: int) -> None:
    _stay_on_one_core(port)
    # Streamlit searches all its options six times for each request, though ours never change once it serves.
    section = cache(config.get_options_for_section)
    config.get_options_for_section = lambda name: dict(section(name))  # type: ignore[assignment]
    gc.freeze()  # collections need not walk the imported libraries again and again
    gc.set_threshold(20_000)


def _stay_on_one_core(port: int) -> None:
    """Only one thread runs Python at a time, and passing that turn between cores costs more than a second core gives.

    Consecutive ports get different cores, and the host name spreads containers that all use one port.
    """
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, {cores[(zlib.crc32(socket.gethostname().encode()) + port) % len(cores)]})
