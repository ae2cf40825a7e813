"""Enters an assignment and the class in nbgrader's gradebook, through nbgrader's own code."""

import nbformat
from nbgrader.api import Gradebook, Student
from nbgrader.preprocessors import SaveCells

from assignments._errors import InputError
from assignments._notebook.cells import Notebook
from grader._course.folder import Course


def register(course: Course, name: str, shared: Notebook, replace: bool) -> None:
    """Cells already there stay unless `replace`, so that marks entered against them are safe."""
    url = f"sqlite:///{course.root / 'gradebook.db'}"
    with Gradebook(url) as gradebook:
        assignment = gradebook.update_or_create_assignment(name)
        if replace and assignment.submissions:
            raise InputError(f"gradebook.db already has marks for an assignment called {name}. Use another name.")
        registered = any(notebook.source_cells for notebook in assignment.notebooks)
        known = {student.id: student for student in gradebook.students}
        for student in course.roster.values():
            if student.id not in known:
                first, _, last = student.name.rpartition(" ")
                gradebook.db.add(Student(id=student.id, first_name=first, last_name=last, email=student.email or None))
        gradebook.db.commit()
    if replace or not registered:
        resources = {"nbgrader": {"notebook": name, "assignment": name, "db_url": url}}
        SaveCells().preprocess(nbformat.from_dict(shared), resources)
