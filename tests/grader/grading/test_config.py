import shutil

import pytest

from assignments._errors import InputError
from grader._course.folder import open_course
from grader._course.nbconfig import read_config, refuse_unsupported_settings
from grader._homework.assignment import Assignment
from grader._homework.run.inputs import ClassInputs
from tests.grader.grading.helpers import points


def configure(root, text):
    (root / "nbgrader_config.py").write_text(f"c = get_config()\n{text}\n")


def test_folders_database_and_permissions_follow_the_configuration(ungraded, run):
    root = ungraded / "data"
    for student in ("ana", "bo", "cy"):
        shutil.move(ungraded / "submitted" / student / "hw", root / student / "inbox" / "hw")
    for step in ("source", "release"):
        shutil.move(ungraded / step, root / step)
    shutil.move(ungraded / "gradebook.db", root / "marks.db")
    (root / "ana/inbox/hw/big.csv").write_text("ignored")
    configure(
        ungraded,
        f"""
c.CourseDirectory.root = {str(root)!r}
c.CourseDirectory.directory_structure = "{{student_id}}/{{nbgrader_step}}/{{assignment_id}}"
c.CourseDirectory.submitted_directory = "inbox"
c.CourseDirectory.feedback_directory = "returned"
c.CourseDirectory.db_url = "sqlite:///marks.db"
c.CourseDirectory.ignore.append("*.csv")
c.CourseDirectory.student_id_exclude = "cy"
c.CourseDirectory.groupshared = True
""",
    )
    run()
    assert points(ungraded) == {"ana": 8, "bo": 2, "cy": "unmarked", "di": "missing"}
    assert (root / "ana/returned/hw/p1.html").stat().st_mode & 0o777 == 0o664
    assert (root / "ana/autograded/hw").stat().st_mode & 0o2770 == 0o2770
    assert not (root / "ana/autograded/hw/big.csv").exists() and not (root / "cy/autograded").exists()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "c.ExecutePreprocessor.timeout = 600",
        "c.ExecutePreprocessor.timeout = 600; c.Execute.timeout = 5",
        "c.Autograde.Execute.timeout = 7; c.Execute.timeout = 5",
        "c.Validator.Execute.timeout = 7",
        "c.Execute.timeout = None",
    ],
)
def test_the_timeout_is_the_one_nbgrader_would_use(ungraded, text):
    from nbgrader.converters import Autograde
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.preprocessors import Execute

    configure(ungraded, text)
    stock = Execute(parent=Autograde(CourseDirectory(), config=read_config(ungraded).raw)).timeout
    limits = ClassInputs.read(Assignment.open(open_course(ungraded), "hw"), True).blank.limits
    assert limits.cell_seconds == (stock or 86400) <= limits.total_seconds


def test_files_that_students_may_edit_are_not_overwritten(ungraded):
    (ungraded / "source/hw/edit_me.py").write_text("")
    (ungraded / "source/hw/linked.txt").symlink_to(ungraded / "source/hw/data/n.txt")
    configure(ungraded, "c.Autograde.exclude_overwriting = {'hw': ['edit_me.py']}")
    support = ClassInputs.read(Assignment.open(open_course(ungraded), "hw"), True).blank.support
    assert support == {"data/n.txt": b"21", "linked.txt": b"21"}


def test_strangers_are_held_when_nbgrader_may_not_create_students(ungraded):
    configure(ungraded, "c.Autograde.create_student = False")
    assert points(ungraded) == {"ana": "unmarked", "bo": "needs-review", "cy": "needs-review", "di": "missing"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("c.Execute.kernel_name = 'julia-1.9'", "Execute.kernel_name"),
        ("c.ExecutePreprocessor.extra_arguments = ['--pylab']", "ExecutePreprocessor.extra_arguments"),
        ("c.Autograde.pre_convert_hook = print", "Autograde.pre_convert_hook"),
        ("c.OverwriteCells.enabled = False", "OverwriteCells.enabled"),
        ("c.CourseDirectory.notebook_id = 'p1'", "CourseDirectory.notebook_id"),
        ("c.Autograde.sanitize_preprocessors.append('mine.Style')", "with mine.Style"),
        ("c.Autograde.autograde_preprocessors = ['nbgrader.preprocessors.Execute']", "without SaveAutoGrades"),
        ("c.Execute.timeout = ", "SyntaxError"),
    ],
)
def test_settings_that_could_change_marks_are_refused_by_name(tmp_path, text, name):
    configure(tmp_path, text)
    with pytest.raises(InputError, match=name):
        refuse_unsupported_settings(read_config(tmp_path))


def test_our_lists_of_preprocessors_are_nbgraders(tmp_path):
    configure(
        tmp_path,
        """
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
stock = Autograde(CourseDirectory())
c.Autograde.sanitize_preprocessors = stock.sanitize_preprocessors
c.Autograde.autograde_preprocessors = stock.autograde_preprocessors
c.GenerateFeedback.post_convert_hook = print
c.ClearSolutions.code_stub = {"python": "..."}
""",
    )
    config = read_config(tmp_path)
    refuse_unsupported_settings(config)
    assert len(config.get(("Autograde",), "autograde_preprocessors")) == 7
