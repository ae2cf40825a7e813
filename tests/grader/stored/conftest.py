"""Each test module names its course's `FOLDER` and `SECRET`, and the `COLUMNS` of its export that hold marks."""

import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture
def root(request, tmp_path, monkeypatch):
    """A copy of the stored course, with its databases made from their SQL."""
    monkeypatch.setenv("GABARITO_SECRET", request.module.SECRET)
    root = shutil.copytree(Path(__file__).with_name(request.module.FOLDER), tmp_path / "course")
    for dump in root.glob("*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(".db"))) as db:
            db.executescript(dump.read_text("utf-8"))
    return root


@pytest.fixture
def exported(request, gabarito, root):
    """For each column, every student's status and mark. The total has a reason in place of a status."""

    def cell(row, name):
        return row["total reason" if name == "total" else f"{name} status"], row[name]

    def marks():
        gabarito("export", "grades", "--output", "marks.csv", cwd=root)
        rows = list(csv.DictReader((root / "marks.csv").read_text("utf-8-sig").splitlines()))
        return [{row["id"]: cell(row, name) for row in rows} for name in request.module.COLUMNS]

    return marks
