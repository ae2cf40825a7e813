"""The preprocessor that a course's `nbgrader_config.py` names, so that `nbgrader autograde` marks each variant."""

from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor

from assignments.internal import InputError, cell_id
from assignments.internal.exercises import write_files
from grader._course.issued import data_files, read_issued, read_plan


class PersonalCells(NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader has just restored the class's cells. This puts back the student's own, and checks that give marks."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        directory = CourseDirectory(config=self.config)
        root = Path(directory.root).resolve()
        assignment, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        plan = read_plan(root, assignment)
        if plan is None:
            return nb, resources
        issued = read_issued(root, assignment, student)
        if issued is None:
            raise InputError(f"{assignment} was not issued to {student}.")
        runs_in = directory.format_path(directory.autograded_directory, student, assignment)
        write_files(Path(runs_in), data_files(root, assignment, student))
        own = {cell["metadata"]["nbgrader"]["grade_id"]: cell for cell in issued.notebook["cells"]}
        checked = {cell_id(exercise, "check"): exercise for exercise in plan.points}
        for cell in nb.cells:
            grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
            if grade_id not in own:
                continue
            metadata = own[grade_id]["metadata"]["nbgrader"]
            cell.metadata.nbgrader.checksum = metadata["checksum"]
            if grade_id in checked:
                # Only names go in the cell, since nbgrader's feedback shows it to the student.
                arguments = f"{assignment!r}, {student!r}, {checked[grade_id]!r}, globals()"
                cell.source = f"from grader._release.stock_score import score\n\nscore({arguments})"
            elif metadata["locked"]:
                cell.source = own[grade_id]["source"]
        return nb, resources
