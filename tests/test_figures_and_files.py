"""Figures, pictures and data files reach every place that shows or runs an exercise, and hidden files reach none."""

import base64
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from lxml import etree
from matplotlib import image

from assignments._bank import Bank
from assignments._data_files import named_files
from assignments._export.groups import DATA_FILES, draw_group
from assignments._export.moodle import MOODLE
from assignments._export.qti import QTI
from assignments._html import to_html
from assignments._pictures import Picture, embedded, picture_fault, read_picture
from assignments._verify.proof import first_fault, prove
from assignments.internal import InputError
from grader._access.identity import Identity
from grader._access.site import Site
from grader._admin.create import create_course
from grader._ci.gradescope import run as gradescope
from grader._ci.gradescope.bundle import write_bundle
from grader._ci.starters import write_starters
from grader._course.contents import read_folder
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.roster import Student, write_roster
from grader._homework import uploads
from grader._homework.release import release
from grader._homework.run.grade import grade
from grader._lms.class_zips import zip_handouts
from tests.grader.sandbox.helpers import needs_sandbox
from tests.test_example_course import EXAMPLE

SECRET = b"987654321"
EXERCISE = """from dataclasses import dataclass
from pathlib import Path
from assignments import Code, Exercise

@dataclass(frozen=True)
class Given:
    own: int

def plot(g, figure):
    with open(Path(__file__).parents[2] / "drawn.log", "a") as log:
        log.write("drawn\\n")
    figure.subplots().plot([0, g.own])

def number(name):
    return int((Path(__file__).parent / name).read_text())

exercise = Exercise[Given](
    name="total",
    draw=lambda rng: Given(int(rng.integers(1, 10**6))),
    figures={"line": plot},
    files={"own.txt": lambda g: str(g.own)},
    solve=lambda g: lambda x: x + g.own + number("shared.txt") + 100,
    answer=Code(lambda g, rng: [(int(rng.integers(9)) * number("hidden/cases.txt") % 7,)]),
)
"""
WORDS = """# Total
## prompt
Add `own.txt`, `shared.txt` and `data/lesson.txt` to x. You are tested on hidden/cases.txt.

![A line](line) ![A dot](dot.png)
## solution
Add them.
"""
SOLUTION = """def total(x):
    return x + sum(int(open(name).read()) for name in ("own.txt", "shared.txt", "data/lesson.txt"))
"""
PYPLOT = "import matplotlib.pyplot as plt; plt"
HANDOUT = {"sums.ipynb", "own.txt", "shared.txt", "data/lesson.txt"}


def png():
    image.imsave(content := io.BytesIO(), [[0, 1], [1, 0]], format="png")
    return content.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pictures_in(text):
    found = re.findall(r"data:image/png;base64,([\w+/=]+)", text)
    return [image.imread(io.BytesIO(base64.b64decode(each))).shape[:2] for each in found]


@pytest.fixture
def root(tmp_path):
    root = create_course(tmp_path / "course").root
    files = {
        "course.toml": 'install_url = "https://example.test/g.git"\n',
        "exercises/total/exercise.py": EXERCISE,
        "exercises/total/en.md": WORDS,
        "exercises/total/solution.jinja": SOLUTION,
        "exercises/total/dot.png": png(),
        "exercises/total/shared.txt": "20",
        "exercises/total/hidden/cases.txt": SECRET,
        "exercises/total/key.txt": SECRET,
        "lessons/sums/en.md": "# Sums\n\n![A board](<a board.png>)\n\n::: total\n",
        "lessons/sums/a board.png": png(),
        "lessons/sums/data/lesson.txt": "100",
        "lessons/sums/notes.txt": SECRET,
    }
    for name, content in files.items():
        write_whole(root / name, content)
    write_roster(root, [Student(name, f"Simulated {name}", f"{name}@example.test") for name in ("ana", "bo")])
    return root


def hand_in_solutions(root):
    """Only the notebook, as on the site."""
    for student in ("ana", "bo"):
        solution = (root / "solutions" / student / "sums/sums.ipynb").read_bytes()
        write_whole(root / "submitted" / student / "sums/sums.ipynb", solution)


def test_every_way_of_handing_out_gives_the_same_files_and_no_hidden_one(root, tmp_path):
    course = Course.open(root)
    done = release(course, "sums")
    assert (done.warnings, set(done.files)) == ((), HANDOUT - {"sums.ipynb"})
    on_disk = read_folder(root / "handouts/ana/sums")
    assert set(on_disk) == set(read_folder(root / "release/sums")) == HANDOUT
    assert on_disk["own.txt"] != (root / "handouts/bo/sums/own.txt").read_bytes()
    assert not any(SECRET in content for content in on_disk.values())
    assert pictures_in(on_disk["sums.ipynb"].decode()) == [(2, 2), (352, 528), (2, 2)]

    assert unzipped(uploads.handout(Site(root), Identity("student", "ana"), "sums").content) == on_disk
    exported = unzipped(zip_handouts(course, "sums", None)[0])
    assert {name.removeprefix("ana/"): data for name, data in exported.items() if name.startswith("ana/")} == on_disk
    write_starters(course, "sums", tmp_path / "starters", "gitlab")
    assert read_folder(tmp_path / "starters/ana", (".*", "README.md")) == on_disk


def test_a_figure_is_drawn_only_when_shown(root):
    def drawn():
        return (root / "drawn.log").read_text().count("\n")

    assert prove(root, "total", seeds=3).faults == ()
    assert drawn() == 1
    release(Course.open(root), "sums")
    assert drawn() == 1 + 3  # the class's copy, and each student's
    release(Course.open(root), "sums")
    assert drawn() == 1 + 3 + 1


@pytest.mark.slow
@needs_sandbox
def test_every_grader_has_the_files_as_they_were_issued(root, tmp_path, gabarito):
    release(Course.open(root), "sums")
    hand_in_solutions(root)
    gabarito("check", root / "solutions/ana/sums/sums.ipynb")
    stock = shutil.copytree(root, tmp_path / "stock")
    subprocess.run([sys.executable, "-m", "nbgrader", "autograde", "sums"], cwd=stock, capture_output=True, check=True)
    for student in ("ana", "bo"):
        check = json.loads((stock / "autograded" / student / "sums/sums.ipynb").read_bytes())["cells"][-1]
        assert check["outputs"][0]["data"]["text/plain"] == ["1.0"]

    write_whole(root / "exercises/total/shared.txt", "21")
    course = Course.open(root)
    assert "shared.txt changed after release" in release(course, "sums").warnings[0]
    assert [mark.points for mark in grade(course, "sums").marks] == [1, 1]
    assert not any(SECRET in content for content in read_folder(root / "autograded").values())

    write_bundle(course, "sums", tmp_path / "bundle.zip")
    shutil.unpack_archive(tmp_path / "bundle.zip", tmp_path / "scope/source")
    shutil.copytree(root / "submitted/bo/sums", tmp_path / "scope/submission")
    write_whole(tmp_path / "scope/submission_metadata.json", json.dumps({"users": [{"email": "bo@example.test"}]}))
    gradescope.grade(tmp_path / "scope")
    assert json.loads((tmp_path / "scope/results/results.json").read_bytes())["score"] == 1


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("en.md", "![A line]", "![]", "en.md, line 5: the picture has no alternative text"),
        ("en.md", "(line)", "(lines)", "en.md, line 5: there is no picture lines. .* Did you mean line"),
        ("en.md", "dot.png", "../../lessons/sums/a board.png", "line 5: .* outside this folder. Copy it here"),
        ("en.md", "![A line](line)", "", "nothing shows the figure line"),
        ("en.md", "`shared.txt`", "the shared number", "name it in the prompt.* solution.jinja, line 1"),
        ("exercise.py", "g.own])", "g.onw])", r"exercise.py, line 12\). Did you mean own"),
        ("exercise.py", "figure.subplots().plot([0, g.own])", "pass", r"is empty. Draw on .*exercise.py, line 9"),
        ("exercise.py", "figure.subplots().plot", "figure.plot", r"line 12\). First make axes"),
        ("exercise.py", "figure.subplots().plot", f"figure.subplots(); {PYPLOT}.plot", "through pyplot.*line 9"),
        ("exercise.py", "plot([0, g.own])", r"set_title('\U0010fffd')", "empty boxes.*line 9"),
        ("en.md", "`own.txt`", "`Own.txt`", "line 3: students get no file Own.txt. Did you mean own.txt"),
        ("en.md", "`shared.txt`", "`share.txt`", "line 3: students get no file share.txt. Did you mean shared.txt"),
        ("exercise.py", "str(g.own)}", "g.own}", r"Return text, bytes.*exercise.py, line 21"),
    ],
)
def test_an_authors_error_names_the_file_the_line_and_the_fix(root, file, old, new, told):
    path = root / "exercises/total" / file
    path.write_text(path.read_text().replace(old, new))
    assert re.search(told, first_fault(Bank(root), "total"))


def test_a_picture_has_the_type_of_its_content(tmp_path):
    write_whole(tmp_path / "misnamed.jpg", png())
    write_whole(tmp_path / "page.png", "<html>Not found</html>")
    assert read_picture(tmp_path, "misnamed.jpg").type == "png"
    assert "cannot be shown" in picture_fault(tmp_path, "page.png")


def test_release_warns_of_what_verify_fails_and_refuses_two_files_of_one_name(root):
    (root / "exercises/total/dot.png").unlink()
    (root / "lessons/sums/a board.png").unlink()
    lesson, exercise = release(Course.open(root), "sums").warnings
    assert "en.md, line 3: there is no picture a board.png" in lesson
    assert exercise.startswith("total fails `gabarito verify`: en.md, line 5")
    write_whole(root / "lessons/sums/shared.txt", "another")
    with pytest.raises(InputError, match=r"different files called shared\.txt"):
        release(Course.open(root), "sums", reissue=True)
    assert (root / "handouts/ana/sums/shared.txt").read_text() == "20"


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("Read a.csv.", {"a.csv"}),
        ("读取a.csv文件", {"a.csv"}),
        ("`pd.read_csv('./a.csv')`", {"a.csv"}),
        ("data.csv, my-a.csv, a.csv.gz, other/a.csv", set()),
        ("All of `set/`", {"set/b.csv", "set/c.csv"}),
        ("set/b.csv", {"set/b.csv"}),
        ("set/Hidden_labels.csv, exercise.py, en.md and ![a.csv](a.csv)", set()),
    ],
)
def test_students_get_the_files_that_the_text_names(tmp_path, text, given):
    for name in ("a.csv", "set/b.csv", "set/c.csv", "set/Hidden_labels.csv", "exercise.py", "en.md"):
        write_whole(tmp_path / name, "")
    assert set(named_files(tmp_path, [text])) == given


def test_html_shows_embedded_pictures_and_fetches_none():
    dot = Picture.of("png", png())
    words = embedded(
        '![<"x">](a "title") `![b](a)` <img alt="c" src="a"> ![d](https://example.test/d.png)', {"a": dot}.get
    )
    page = etree.HTML(to_html(words))
    assert [(each.get("alt"), each.get("src")) for each in page.iter("img")] == [
        ('<"x">', dot.address),
        ("c", dot.address),
    ]
    assert (page.findtext(".//code"), page.find(".//a").get("href")) == ("![b](a)", "https://example.test/d.png")


def test_both_lms_exports_carry_each_variants_figure_and_leave_data_files_out():
    bank = Bank(EXAMPLE)
    assert draw_group(bank, "best-shop", 2, int, MOODLE).notes == (DATA_FILES,)
    quiz = etree.fromstring(MOODLE.write([draw_group(bank, "k-means-step", 2, int, MOODLE)], "T", "en"))
    files = {each.get("name"): base64.b64decode(each.text) for each in quiz.iterfind("question/questiontext/file")}
    assert len(files) == 2 and all(content.startswith(b"\x89PNG") for content in files.values())
    assert re.findall(r'src="@@PLUGINFILE@@/(\S+)" alt="Dots at', "".join(quiz.itertext())) == list(files)

    package = unzipped(QTI.write([draw_group(bank, "k-means-step", 2, int, QTI)], "T", "en"))
    used = re.findall(r'src="%24IMS-CC-FILEBASE%24/(\S+)"', b"".join(package.values()).decode("latin-1"))
    listed = etree.fromstring(package["imsmanifest.xml"]).xpath("//*[@type='webcontent']/@href")
    assert used == listed and [package[name] for name in used] == list(files.values())


@pytest.mark.slow
def test_the_paper_prints_figures_and_pasted_pictures(root):
    from assignments.internal.paper import Paper, Typesetter, typeset

    words = root / "exercises/total/en.md"
    words.write_text(WORDS.replace("dot.png", Picture.of("png", png()).address))
    paper = Paper("T", "Ana", "1", [(Bank(root).draw("total", 0), 1)])
    ((sheet, _),) = typeset([paper], "en", Typesetter())
    assert set(re.findall(rb"/Width (\d+)", sheet)) == {b"528", b"2"}


@pytest.mark.slow
def test_the_paper_warns_that_it_brings_no_data_files(root, tmp_path, gabarito):
    write_whole(root / "course.toml", '[quizzes.final]\nonline = false\nquestions = ["total"]')
    result = gabarito("export", "paper", "final", "--student", "ana", "--output", tmp_path / "paper", cwd=root)
    assert "total needs data files" in result.err
