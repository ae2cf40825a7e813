"""A real Jupyter server, on loopback, that has only nbgrader's formgrader loaded."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time
import urllib.request

ONLY_OURS = """
from jupyter_server.serverapp import ServerApp

app = ServerApp.instance()
app.initialize([], find_extensions=False)
app.start()
"""


@contextlib.contextmanager
def serving(course, home, python=sys.executable):
    """Yields `ask(path, body=None)`, which gets a page or some JSON, or puts `body`."""
    token = secrets.token_hex()
    (home / "config").mkdir(parents=True)
    server = {
        **{"ip": "127.0.0.1", "port": 0, "allow_root": True, "open_browser": False, "terminals_enabled": False},
        "jpserver_extensions": {"nbgrader.server_extensions.formgrader": True},
    }
    settings = {"ServerApp": server, "IdentityProvider": {"token": token}}
    (home / "config/jupyter_server_config.json").write_text(json.dumps(settings))
    (home / "config/nbgrader_config.py").write_text(f"c.Exchange.root = {str(home)!r}")
    folders = {f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "runtime", "data")}
    with subprocess.Popen([python, "-c", ONLY_OURS], cwd=course, env=os.environ | folders) as process:
        try:
            while not any(path.stat().st_size for path in home.glob("runtime/jpserver-*-open.html")):
                assert process.poll() is None
                time.sleep(0.1)
            port = json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())["port"]

            def ask(path, body=None):
                request = urllib.request.Request(
                    f"http://127.0.0.1:{port}/formgrader/{path}",
                    body and json.dumps(body).encode(),
                    {"Authorization": f"token {token}", "Cookie": "_xsrf=ab", "X-XSRFToken": "ab"},
                    method="PUT" if body else "GET",
                )
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as reply:
                    return json.load(reply) if path.startswith("api/") else reply.read().decode()

            yield ask
        finally:
            process.kill()
