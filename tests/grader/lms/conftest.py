import shutil

import pytest

from grader._admin.create import create_course
from grader._course.folder import Course
from grader._course.roster import Student, write_roster
from grader._homework.release import release
from tests.grader.lms.helpers import SETTINGS


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    root = create_course(tmp_path_factory.mktemp("released")).root
    (root / "course.toml").write_text(SETTINGS)
    names = {"ana": "Ana_Lima 7", "bia": "../Bia", "wei": "张伟"}
    write_roster(root, [Student(id_, name, f"{id_}@uni.example") for id_, name in names.items()])
    for name in ("hw", "other"):
        release(Course.open(root), name)
    return root


@pytest.fixture
def course(released, tmp_path):
    return Course.open(shutil.copytree(released, tmp_path / "course"))
