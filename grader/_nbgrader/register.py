"""Enters an assignment and the class in nbgrader's gradebook.

Importing nbgrader takes seconds, so it is imported only at an assignment's first release.
"""

from sqlalchemy import URL, NullPool, create_engine, insert, text

from assignments.internal import InputError, Notebook
from grader._course.folder import Course
from grader._nbgrader import schema
from grader._nbgrader.gradebook import Gradebook


def register(course: Course, name: str, shared: Notebook, replace: bool) -> None:
    """Cells already there stay unless `replace`, so that marks entered against them are safe."""
    book = Gradebook(course.paths)
    listing = book.listing(name)
    if replace and listing and book.student_rows(listing):
        raise InputError(f"The gradebook already has marks for an assignment called {name}. Use another name.")
    if replace or not listing or not any(master.cells for master in listing.masters):
        if book.file and not book.exists:
            _create(book.url)
        _save_cells(book.url, name, shared)
    _enrol(course, book)


def _create(url: URL) -> None:
    """nbgrader would ask an `alembic` on the PATH for the schema's version, and there may be none."""
    from alembic.script import ScriptDirectory
    from nbgrader.api import Base
    from nbgrader.dbutil import ALEMBIC_DIR

    head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
    with create_engine(url, poolclass=NullPool).begin() as connection:
        connection.exec_driver_sql("BEGIN")  # or each table would be committed by itself
        Base.metadata.create_all(connection)
        connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        connection.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": head})


def _save_cells(url: URL, name: str, shared: Notebook) -> None:
    import nbformat
    from nbgrader import api
    from nbgrader.preprocessors import SaveCells

    with api.Gradebook(url) as gradebook:
        gradebook.update_or_create_assignment(name)
    resources = {"nbgrader": {"notebook": name, "assignment": name, "db_url": url}}
    SaveCells().preprocess(nbformat.from_dict(shared), resources)


def _enrol(course: Course, book: Gradebook) -> None:
    known, rows = book.students(), []
    for student in course.roster.values():
        if student.id not in known:
            first, _, last = student.name.rpartition(" ")
            rows.append({"id": student.id, "first_name": first, "last_name": last, "email": student.email or None})
    if rows:
        with book.transaction(writing=True) as connection:
            connection.execute(insert(schema.student), rows)
