"""Real nbgrader, many commands in one process, since importing it takes seconds."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

_DRIVER = """
import json, os, sys
from nbgrader import apps
for folder, app, *arguments in json.loads(sys.argv[1]):
    os.chdir(folder)
    application = getattr(apps, app)()
    application.initialize(arguments)
    application.start()
"""


def nbgrader(home, *commands):
    """Each command is (course folder, application class, arguments...)."""
    environment = {
        **os.environ,
        "JUPYTER_CONFIG_DIR": str(home),
        "IPYTHONDIR": str(home),
        "JUPYTER_DATA_DIR": str(home),
    }
    listed = json.dumps([list(map(str, command)) for command in commands])
    done = subprocess.run([sys.executable, "-c", _DRIVER, listed], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]


def _rows(course, table, columns):
    query = f"""
        SELECT s.student_id, a.name, n.name, c.name, {columns} FROM {table} t
        JOIN base_cell c ON c.id = t.cell_id JOIN notebook n ON n.id = c.notebook_id
        JOIN assignment a ON a.id = n.assignment_id JOIN submitted_notebook sn ON sn.id = t.notebook_id
        JOIN submitted_assignment s ON s.id = sn.assignment_id"""
    with closing(sqlite3.connect(course / "gradebook.db")) as book:
        return {row[:4]: row[4:] for row in book.execute(query)}


def grades(course):
    return _rows(course, "grade", "t.auto_score, t.needs_manual_grade")


def comments(course):
    return _rows(course, "comment", "t.auto_comment")
