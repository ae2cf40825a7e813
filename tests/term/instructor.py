"""An instructor at the command line. GABARITO_COMMAND names the `gabarito` to try."""

import csv
import json
import os
import shlex
import subprocess
import sysconfig
from pathlib import Path

from benchmarks.site_driver import running

COMMAND = Path(os.environ.get("GABARITO_COMMAND") or Path(sysconfig.get_path("scripts"), "gabarito")).absolute()


class Instructor:
    """Runs the command without activating its environment, as under pipx or systemd."""

    def __init__(self, desk):
        self.desk, self.course = desk, desk / "redes"
        self.env = {
            "PATH": os.defpath,
            "HOME": str(desk),
            "LANG": "C.UTF-8",
            "GABARITO_SECRET": "a secret for one term",
        }

    def __call__(self, line, expect=0):
        cwd = self.course if self.course.exists() else self.desk
        done = subprocess.run(
            [COMMAND, *shlex.split(line)], cwd=cwd, env=self.env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == expect, done.stdout + done.stderr
        return json.loads(done.stdout) if "--json" in line else done.stdout + done.stderr

    def next(self, name):
        return next(row["next"] for row in self("status --json") if row["name"] == name)

    def set(self, text):
        with (self.course / "course.toml").open("a", encoding="utf-8") as settings:
            settings.write(text)

    def edit(self, file, old, new):
        text = (self.course / file).read_text("utf-8")
        assert old in text
        (self.course / file).write_text(text.replace(old, new), "utf-8")

    def column(self, file, heading):
        return [row[heading] for row in csv.DictReader((self.desk / file).read_text("utf-8-sig").splitlines())]

    def serving(self):
        return running(self.course, env=self.env, gabarito=[str(COMMAND)])
