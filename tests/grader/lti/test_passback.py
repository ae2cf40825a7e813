import json
from datetime import datetime

import pytest

from grader._access.identity import Identity
from grader._access.site import Site
from grader._course.roster import withdraw
from grader._lti import calls, members, scores
from grader._lti.background import one_round
from grader._lti.passback import pass_back
from grader._lti.status import status
from grader._quizzes import exams
from grader.cli import main
from tests.grader.site.helpers import ANA, BIA, TEACHER, configure, exam_table, refused, sit

EXAM = 'results = "after-attempt"\nattempts = 3\nkeep = "last"\nminutes = 30\n'


@pytest.fixture(autouse=True)
def _an_exam(site, lms, connected):
    configure(site, lms.settings() + exam_table(EXAM))
    members.import_members(site, connected)


def states(report):
    return {line.student: line.state for line in report.lines}


def half(number):
    return number == 1


def test_a_mark_goes_once_and_again_when_it_changes(site, lms, connected, clock):
    finished = sit(site, ANA, half).finished_at
    assert states(pass_back(site, connected, dry_run=True)) == {"ana": "to-send", "bia": "waiting"}
    assert not lms.columns
    assert not scores.history(site, connected)
    clock.advance(1)
    one_round(site)
    [score], [column] = lms.scores, lms.columns
    assert (score["userId"], score["scoreGiven"], score["scoreMaximum"], column["scoreMaximum"]) == ("11", 1, 2, 2)
    assert datetime.fromisoformat(score["submission"]["submittedAt"]) == finished

    lms.requests.clear()
    one_round(site)
    assert not lms.requests
    sit(site, ANA)  # within the same second, which Moodle would refuse
    one_round(site)
    assert (lms.marks(), len(lms.columns)) == ({"11": 2}, 1)
    assert [(each.points, each.confirmed) for each in scores.history(site, connected)] == [(1, True), (2, True)]


def test_only_final_published_marks_go(site, lms, connected, clock):
    configure(site, lms.settings() + exam_table(EXAM.replace("after-attempt", "never")))
    sit(site, ANA, lambda _: False)
    exams.start(site, BIA, "exam")
    one_round(site)
    assert not lms.scores
    clock.advance(60)  # bia's time runs out with no answer, which holds her for review
    configure(site, lms.settings() + exam_table(EXAM))
    assert states(pass_back(site, connected)) == {"ana": "in-lms", "bia": "waiting"}
    assert lms.marks() == {"11": 0}


def test_an_absent_or_withdrawn_student_gets_nothing(site, lms, connected):
    sit(site, ANA)
    withdraw(site.root, ["ana"], undo=False, who="tess", why="")
    configure(site, lms.settings() + exam_table(EXAM + "closes = 2020-01-01"))
    assert states(pass_back(site, connected)) == {"bia": "waiting"}
    assert not lms.scores


def test_a_mark_that_is_no_longer_final_stays_and_is_flagged(site, lms, connected):
    sit(site, ANA)
    one_round(site)
    sit(site, ANA, submit=False)
    one_round(site)
    assert (lms.marks(), len(lms.scores)) == ({"11": 2}, 1)
    [flagged] = status(site, TEACHER).passback.attention
    assert (flagged.who, flagged.reason, flagged.detail) == ("ana", "outdated", "2 / 2")


@pytest.mark.parametrize(
    ("path", "fault"),
    [("token", 400), ("columns", 403), ("columns", "lose-reply"), ("scores", 503), ("scores", "hang")],
)
def test_a_failure_shows_and_is_retried_after_a_restart(site, lms, clock, monkeypatch, path, fault):
    sit(site, ANA)
    sit(site, BIA, half)
    lms.faults[path] = fault
    with monkeypatch.context() as patch:
        patch.setattr(calls, "TIMEOUT_SECONDS", 1 if fault == "hang" else 15)
        one_round(site)
    assert not lms.scores
    assert lms.requests.count("scores") <= 1
    assert status(site, TEACHER).needs_attention
    lms.faults.clear()
    clock.advance(1)
    with Site(site.root, clock) as restarted:
        one_round(restarted)
    assert lms.marks() == {"11": 2, "12": 1}
    assert not status(site, TEACHER).needs_attention


def test_one_refused_score_holds_up_no_other_and_waits_longer_each_time(site, lms, clock):
    sit(site, ANA)
    sit(site, BIA)
    lms.refused_users.add("11")
    for _ in range(8):
        one_round(site)
        clock.advance(1)
    assert lms.marks() == {"12": 2}
    assert lms.requests.count("scores") == 1 + len([0, 1, 3, 7])
    assert "User not found" in status(site, TEACHER).passback.attention[0].detail
    with refused("instructors-only"):
        status(site, Identity("assistant", "tom"))


def test_a_score_whose_reply_was_lost_is_put_right(site, lms):
    sit(site, ANA, half)
    one_round(site)
    sit(site, ANA)
    lms.faults["scores"] = "lose-reply"
    one_round(site)
    assert lms.marks() == {"11": 2}
    lms.faults.clear()
    sit(site, ANA, half)  # back to the last mark that was confirmed
    one_round(site)
    assert lms.marks() == {"11": 1}


def test_a_scope_that_was_silently_left_out_is_named(site, lms, connected):
    sit(site, ANA)
    lms.withheld_scope = calls.COLUMNS_SCOPE
    [problem] = pass_back(site, connected).problems
    assert calls.COLUMNS_SCOPE in problem


def test_the_column_of_a_link_is_used_and_a_deleted_one_is_filled_again(site, lms, connected):
    lms.columns += [{"id": f"{lms.url}/columns/other{n}", "resourceId": None} for n in range(3)]
    lms.columns.append({"id": f"{lms.url}/columns/ours", "resourceId": "gabarito-exam-exam", "resourceLinkId": 5})
    sit(site, ANA)
    one_round(site)
    assert list(lms.grades) == [(f"{lms.url}/columns/ours", "11")]
    lms.columns.pop()
    lms.grades.clear()
    sit(site, BIA)
    one_round(site)
    assert lms.marks() == {"11": 2, "12": 2}
    assert pass_back(site, connected, again=True).sent == 2


def test_the_commands(site, lms, monkeypatch, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["lti", *arguments])
        return ended.value.code, "".join(capsys.readouterr())

    configure(site, lms.settings() + "send_marks = false\n" + exam_table(EXAM))
    monkeypatch.chdir(site.root)
    sit(site, ANA)
    one_round(site)
    assert "Would send" in run("passback", "--dry-run")[1]
    assert not lms.scores
    assert run("passback", "typo")[0] == 2
    lms.refused_users.add("11")
    code, said = run("passback")
    assert (code, "User not found" in said) == (1, True)
    lms.refused_users.clear()
    code, said = run("passback", "exam", "--json")
    assert (code, json.loads(said)["sent"]) == (0, 1)
    assert "taken" in run("log")[1]
    assert "0 added" in run("roster")[1]
    assert "BEGIN PUBLIC KEY" in run("settings", "https://course.test")[1]
    assert run("settings", "course.test")[0] == run("register", "https://course.test")[0] == 2
