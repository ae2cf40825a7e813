import socket
import subprocess
import sys

import pytest

from benchmarks.site_driver import running


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_the_server_ends_with_the_command(site, ending):
    with running(site.root) as server:
        assert server.is_serving()
        getattr(server.command, ending)()
        server.command.stdout.read()  # ends only when the server, which shares the pipe, has gone too
        assert not server.is_serving()
        assert (server.command.wait() == 0) == (ending == "terminate")


def test_a_busy_port_is_reported(site, gabarito):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = gabarito("quiz", "--port", taken.getsockname()[1], cwd=site.root, expect=2)
    assert "another --port" in run.err


def test_a_provider_without_its_extra_is_reported_at_once(gabarito, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "authlib.integrations.starlette_client", None)
    gabarito("init", "course")
    with (tmp_path / "course/course.toml").open("a") as settings:
        settings.write('[oidc]\nissuer = "http://127.0.0.1:9"\nclient_id = "x"\nsite_url = "http://127.0.0.1:9"\n')
    assert "`oidc` extra" in gabarito("quiz", "--port", 0, cwd=tmp_path / "course", expect=2).err


def test_it_needs_a_course(gabarito):
    assert "course.toml" in gabarito("quiz", expect=2).err


def test_the_command_imports_neither_the_app_nor_streamlit():
    code = "import sys, grader._admin.serve; sys.exit(bool({'quiz_app', 'streamlit'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
