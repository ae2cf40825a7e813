"""The manual's nginx block, in front of two processes on PostgreSQL."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.site_driver import running
from tests.grader.site import postgres
from tests.quiz_app.helpers import button, chromium, go, make_site, saved, start, stored

pytestmark = pytest.mark.slow
MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"


@contextlib.contextmanager
def nginx(folder, ports):
    """Only the ports and the certificate differ from the manual."""
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("nginx is not installed")
    certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key -out certificate"
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    port, block = postgres.free_port(), re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    for written, here in {
        ":8501": f":{ports[0]}",
        ":8502": f":{ports[1]}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/course.pem": f"{folder}/certificate",
        "/etc/ssl/private/course.key": f"{folder}/key",
    }.items():
        assert written in block
        block = block.replace(written, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    log = f"log_format upstream '$uri $upstream_addr'; access_log {folder}/log upstream;"
    head = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{head} http {{ {scratch} {log} {block} }}")
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while process.poll() is None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_a_student_carries_on_when_their_process_dies(tmp_path, monkeypatch):
    with contextlib.ExitStack() as stack:
        monkeypatch.setenv("GABARITO_DATABASE_URL", stack.enter_context(postgres.server())())
        site = stack.enter_context(make_site(tmp_path / "course"))
        servers = {server.port: server for server in (stack.enter_context(running(site.root)) for _ in range(2))}
        url = stack.enter_context(nginx(tmp_path, list(servers)))
        page = stack.enter_context(chromium()).new_context(ignore_https_errors=True).new_page()
        page.set_default_timeout(60_000)

        def ports_that_saved():
            return [int(port) for port in re.findall(r"/answers .*:(\d+)", (tmp_path / "log").read_text())]

        start(page, url, site, "ana", "final")
        page.get_by_role("textbox").fill("111")
        saved(page)
        page.reload()
        expect(page.get_by_role("textbox")).to_have_value("111")
        servers[ports_that_saved()[0]].crash()
        page.get_by_role("textbox").fill("222")
        saved(page)
        go(page, 2)
        page.locator(".gb-field input").first.click()
        button(page, "Review and hand in").click()
        button(page, "Hand in").click()
        expect(page.get_by_text("Your exam is handed in")).to_be_visible()
        page.get_by_role("link", name="All exams").click()
        expect(page.locator('[data-exam="final"]')).to_contain_text("Attempt 1 ended")
        assert stored(site, "ana", "final") == [["222"], ["a"]]
        assert set(ports_that_saved()) == set(servers)
