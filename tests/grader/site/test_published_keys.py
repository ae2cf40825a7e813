"""`publish_solutions`, through `grade`, `status`, the site and `export feedback`."""

import json
import zipfile
from datetime import UTC, datetime

import pytest

from grader._access.site import Site
from grader._course.handins import store_handin
from grader._course.roster import Student, write_roster
from grader._feedback import holds_keys
from grader._homework import uploads
from tests.grader.site.helpers import ANA, BIA, browser, configure, make_course, outcome

pytestmark = pytest.mark.slow

TABLE = '[assignments.hw]\nexercises = ["product", "f1"]\ndue = 2021-03-01\npublish_feedback = true\n'
PUBLISHED = TABLE + "publish_solutions = true\n"
EXTENDED = "extensions.bia = 2999-01-01\n"
KEY = b"The working gives"
EXPORT = ("export", "feedback", "hw", "-o", "pages.zip")


@pytest.fixture
def site(tmp_path, gabarito):
    write_roster(make_course(tmp_path), [Student("ana", "Ana"), Student("bia", "Bia")])
    with Site(tmp_path) as site:
        configure(site, TABLE)
        gabarito("release", "hw")
        for who in (ANA, BIA):
            assert upload(site, who, "first").version == 1
        yield site


@pytest.fixture
def grade(site, gabarito):
    def run(table):
        configure(site, table)
        return gabarito("grade", "hw", "--no-sandbox", "--jobs", 1, "--json").json["warnings"]

    return run


def notebook(site, who, note):
    handout = json.loads(uploads.handout(site, who, "hw").content)
    handout["metadata"]["note"] = note
    return json.dumps(handout).encode()


def upload(site, who, note):
    return uploads.hand_in(site, who, "hw", notebook(site, who, note))


def keys_served(site, who):
    page = browser(site, who).get("/files/feedback/hw").raise_for_status().content
    assert holds_keys(page) == (KEY in page)
    return page.count(KEY)


def told(gabarito):
    return " ".join(line for stage in gabarito("status", "--json").json for line in stage["warnings"])


def test_keys_wait_for_an_extension(site, grade, gabarito):
    [warning] = grade(PUBLISHED + EXTENDED)
    assert "wait for bia" in warning and warning in gabarito("status").out
    assert (keys_served(site, ANA), keys_served(site, BIA)) == (2, 0)
    assert KEY not in site.course.feedback("bia", "hw").read_bytes()
    gabarito(*EXPORT)
    with zipfile.ZipFile(site.root / "pages.zip") as pages:
        assert [KEY in pages.read(f"{id}/hw.html") for id in ("ana", "bia")] == [True, False]
    assert upload(site, BIA, "second").version == 2
    assert outcome(upload, site, ANA, "second") == "solutions-published"


@pytest.mark.parametrize("afterwards", [TABLE, PUBLISHED + EXTENDED + "extensions.ana = 2999-01-01"])
def test_keys_are_withdrawn_at_once_and_whoever_had_them_cannot_upload(site, grade, gabarito, afterwards):
    assert grade(PUBLISHED) == []
    assert keys_served(site, ANA) == 2
    configure(site, afterwards)
    assert (keys_served(site, ANA), keys_served(site, BIA)) == (0, 0)
    assert "gabarito grade hw" in gabarito(*EXPORT, expect=2).err
    assert "The pages of ana, bia in feedback/ hold keys" in told(gabarito)
    assert outcome(upload, site, ANA, "copied") == "solutions-published"

    grade(afterwards)
    assert not [path for path in site.root.glob("feedback/*/hw/*.html") if KEY in path.read_bytes()]
    assert outcome(upload, site, ANA, "copied") == "solutions-published"
    assert upload(site, BIA, "never saw them").version == 2


@pytest.mark.parametrize("when", [datetime(2999, 1, 1, tzinfo=UTC), None])
def test_work_that_is_collected_after_the_keys_were_given_is_held(site, grade, gabarito, when):
    def marks():
        return gabarito("grade", "hw", "--no-sandbox", "--jobs", 1, "--json").json["students"]

    grade(PUBLISHED)
    gabarito(*EXPORT)
    assert [mark["status"] for mark in marks()] == ["graded", "graded"]
    store_handin(site.course, "ana", "hw", {"hw.ipynb": notebook(site, ANA, "copied")}, when, "lms")
    ana, bia = marks()
    assert (ana["status"], ana["points"], bia["status"]) == ("needs-review", None, "graded")
    assert "delete keys-shown/hw/ana.json" in ana["reason"]
    (site.root / "keys-shown/hw/ana.json").unlink()
    assert marks()[0]["status"] == "graded"


def test_exported_keys_count_as_given(site, grade, gabarito):
    grade(PUBLISHED)
    gabarito(*EXPORT)
    assert "delete keys-shown/hw/bia.json" in " ".join(grade(PUBLISHED + EXTENDED))
    assert outcome(upload, site, BIA, "second") == "solutions-published"
    (site.root / "keys-shown/hw/bia.json").unlink()
    assert upload(site, BIA, "second").version == 2


def test_a_fixed_question_that_an_exam_shares_is_left_out(site, grade, gabarito):
    grade(PUBLISHED)
    exam = '[quizzes.final]\nquestions = ["f1", "product"]\ncloses = {}-01-01\n'
    configure(site, PUBLISHED + exam.format(2999))
    assert keys_served(site, ANA) == 1
    gabarito(*EXPORT, expect=2)
    [warning] = grade(PUBLISHED + exam.format(2999))
    assert "key of f1 to ana, bia, because the exam final uses it" in warning
    assert b"working gives red" not in site.course.feedback("ana", "hw").read_bytes()
    assert grade(PUBLISHED + exam.format(2022)) == []
    assert keys_served(site, ANA) == 2
