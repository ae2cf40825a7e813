"""A throwaway PostgreSQL server on loopback."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def server():
    """Yields a function that makes an empty database and returns its URL."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (installed and installed[-1])
    if not initdb:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("PostgreSQL is not installed")
    import psycopg

    binaries, port, password = Path(initdb).resolve().parent, free_port(), secrets.token_hex(8)
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    # Not under pytest's own folder, which that user cannot enter.
    with tempfile.TemporaryDirectory(prefix="gabarito-postgres-") as folder:

        def run(program, *arguments):
            done = subprocess.run([binaries / program, *arguments], user=user, cwd=folder, capture_output=True)
            assert done.returncode == 0, done.stderr + b"".join(log.read_bytes() for log in Path(folder).glob("log"))

        def new_database():
            name = f"course_{secrets.token_hex(4)}"
            with psycopg.connect(f"{address}/postgres", autocommit=True) as db:
                db.execute(f"CREATE DATABASE {name}")
            return f"{address}/{name}"

        address = f"postgresql://gabarito:{password}@127.0.0.1:{port}"
        Path(folder, "password").write_text(password)
        if user:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, user)
        access = "--username=gabarito", "--auth=password", "--pwfile=password"
        run("initdb", "data", *access, "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        run("pg_ctl", "start", "-D", "data", "-l", "log", "-t", "120", "-o", f"{options} -c timezone=Asia/Shanghai")
        try:
            yield new_database
        finally:
            run("pg_ctl", "stop", "-D", "data", "-m", "immediate")
