"""The autograder zip. It holds what was issued, so it needs no secret."""

import io
import json
import stat
import zipfile
from dataclasses import dataclass
from pathlib import Path

from grader._ci.gradescope.container import fitted
from grader._ci.starters import require_released
from grader._ci.templating import render, requirement
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.issued import issued_files, issued_path, issued_to, read_plan
from grader._homework.assignment import Assignment
from grader._homework.run.inputs import ClassInputs

MANIFEST = "gabarito.json"


@dataclass(frozen=True)
class Bundle:
    students: int
    automatic_points: float
    manual_points: float
    no_email: tuple[str, ...]
    not_issued: tuple[str, ...]


def write_bundle(course: Course, assignment: str, output: Path) -> Bundle:
    require_released(course, assignment)
    scripts = {name: render(name, requirement=requirement(course)).encode() for name in ("setup.sh", "run_autograder")}
    inputs = ClassInputs.read(Assignment.open(course, assignment), sandboxed=True)
    plan = read_plan(course.root, assignment)
    assert plan
    students = [course.roster[id] for id in issued_to(course.root, assignment) if id in course.roster]
    manifest = {
        "format": 1,
        "assignment": assignment,
        "language": plan.language,
        "limits": fitted(inputs.blank.limits, course.settings.limits).model_dump(),
        "students": [{"id": s.id, "email": s.email, "number": s.lms_ids.get("number", "")} for s in students],
    }
    files = {
        **scripts,
        MANIFEST: json.dumps(manifest, indent=1).encode(),
        # By number: not every unzip keeps the accents of an id.
        **{f"issued/{n}.json": issued_path(course.root, assignment, s.id).read_bytes() for n, s in enumerate(students)},
        **{f"exercises/{name}": content for name, content in inputs.exercises.items()},
        **{f"support/{name}": content for name, content in inputs.blank.support.items()},
    }
    for number, student in enumerate(students):
        own_files = issued_files(course.root, assignment, student.id)
        files |= {f"files-of/{number}/{name}": content for name, content in own_files.items()}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_whole(output, buffer.getvalue())
    manual = sum(points for exercise, points in plan.points.items() if course.bank[exercise].by_hand)
    return Bundle(
        students=len(students),
        automatic_points=sum(plan.points.values()) - manual,
        manual_points=manual,
        no_email=tuple(student.id for student in students if not student.email),
        not_issued=tuple(sorted(set(course.roster) - {student.id for student in students})),
    )
