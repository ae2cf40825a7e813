import csv
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from grader._access import codes, sessions
from grader._access.identity import GUEST
from grader._access.site import Site
from grader._course.roster import Student, write_roster
from grader._store import tables
from tests.grader.site.helpers import ANA, BIA, TEACHER, outcome, refused

CAMPUS = "campus"


def cookies(site, who):
    return {sessions.cookie_name(site): sessions.open_session(site, who)}


def test_codes_are_issued_once_exported_again_and_never_stored(either_database, site):
    first = codes.issue(site, ["ana"])
    rest = codes.issue(site)
    assert "ana" not in rest
    assert codes.export(site) == first | rest
    assert codes.sign_in(site, first["ana"], CAMPUS) == ANA
    assert codes.sign_in(site, codes.instructor(site, TEACHER.id), CAMPUS) == TEACHER
    assert codes.export(site).keys() == site.course.roster.keys()
    token = sessions.open_session(site, ANA)
    with site.store.reading() as db:
        stored = str([db.execute(select(table)).all() for table in tables.metadata.sorted_tables]).upper()
    assert not any(secret.upper() in stored for secret in (first["ana"], first["ana"].replace("-", "")[:8], token))


def test_a_code_is_read_as_people_type_it(site):
    for student, code in codes.issue(site).items():
        wide = "".join(chr(ord(letter) + 0xFEE0) for letter in code)
        for typed in (f" {code.lower()}\n", code.replace("-", " "), code.replace("0", "O").replace("1", "l"), wide):
            assert codes.sign_in(site, typed, CAMPUS).id == student
    for typed in ("", "ana", "x" * 10**6, "\0" * 16, "学" * 16, "\ud800" * 16):
        with refused("wrong-code"):
            codes.sign_in(site, typed, CAMPUS)


def test_guesses_at_one_code_stop_for_a_while_even_when_sent_together(either_database, site, clock):
    issued = codes.issue(site)
    with ThreadPoolExecutor(8) as threads:
        tried = threads.map(lambda n: outcome(codes.sign_in, site, f"{issued['ana'][:9]}{n:08}", str(n)), range(16))
    assert sorted(tried) == ["too-many-guesses"] * 6 + ["wrong-code"] * 10
    with refused("too-many-guesses"):
        codes.sign_in(site, issued["ana"], CAMPUS)
    assert codes.sign_in(site, issued["bia"], CAMPUS) == BIA
    clock.advance(15)
    assert codes.sign_in(site, issued["ana"], CAMPUS) == ANA


def test_a_flood_from_the_campus_locks_nobody_out_and_is_not_kept(site):
    issued = codes.issue(site)
    tried = [outcome(codes.sign_in, site, f"{n:08}{n:08}", CAMPUS) for n in range(150)]
    assert tried == ["wrong-code"] * 100 + ["too-many-guesses"] * 50
    assert [codes.sign_in(site, code, CAMPUS).id for code in issued.values()] == list(issued)
    with site.store.reading() as db:
        assert db.scalar(select(func.count()).select_from(tables.guesses)) == 200
    for n in range(10):  # the limit on one code still holds during the flood
        outcome(codes.sign_in, site, f"{issued['ana'][:9]}{n:08}", CAMPUS)
    assert outcome(codes.sign_in, site, issued["ana"], CAMPUS) == "too-many-guesses"


def test_a_reset_ends_the_old_code_and_its_sessions(either_database, site):
    old, hers, other = codes.issue(site)["ana"], cookies(site, ANA), cookies(site, BIA)
    new = codes.reset(site, "ana")
    assert (outcome(codes.sign_in, site, old, CAMPUS), codes.sign_in(site, new, CAMPUS)) == ("wrong-code", ANA)
    assert (sessions.identify(site, hers), sessions.identify(site, other)) == (GUEST, BIA)


def test_sessions_outlive_the_server_but_not_their_time_or_the_enrolment(site, clock):
    code, student, teacher = codes.issue(site)["ana"], cookies(site, ANA), cookies(site, TEACHER)
    with Site(site.root, clock) as restarted:
        assert [sessions.identify(restarted, jar) for jar in (student, teacher, {})] == [ANA, TEACHER, GUEST]
    assert sessions.identify(site, {sessions.cookie_name(site): "made up"}) == GUEST
    clock.advance(12 * 60)
    assert [sessions.identify(site, jar) for jar in (student, teacher)] == [ANA, GUEST]
    write_roster(site.root, [Student("bia", "Bia")])
    assert sessions.identify(site, student) == GUEST
    assert outcome(codes.sign_in, site, code, CAMPUS) == "not-enrolled"


def test_only_the_newest_sessions_are_kept(site, clock):
    jars = [clock.advance(1) or cookies(site, ANA) for _ in range(sessions.MAX_SESSIONS + 2)]
    assert [sessions.identify(site, jar) for jar in jars] == [GUEST] * 2 + [ANA] * sessions.MAX_SESSIONS


def test_commands(site, gabarito, tmp_path):
    write_roster(site.root, [Student("007", "=Bond, James", "j@example.org"), Student("ana", ANA.name)])
    issued = gabarito("codes", "issue", "--json", cwd=site.root).json
    assert "already" in gabarito("codes", "issue", cwd=site.root).out
    gabarito("codes", "export", "--output", tmp_path / "codes.csv", cwd=site.root)
    rows = list(csv.DictReader((tmp_path / "codes.csv").read_text("utf-8-sig").splitlines()))
    assert [row["code"] for row in rows] == [row["code"] for row in issued]
    assert rows[0]["name"] == "'=Bond, James"
    [new] = gabarito("codes", "reset", "ana", "--json", cwd=site.root).json
    assert codes.sign_in(site, new["code"], CAMPUS) == ANA
    assert "roster" in gabarito("codes", "reset", "nobody", cwd=site.root, expect=2).err
    code = gabarito("codes", "instructor", TEACHER.id, "--json", cwd=site.root).json["code"]
    assert codes.sign_in(site, code, CAMPUS) == TEACHER
    gabarito("codes", "instructor", TEACHER.id, "--remove", cwd=site.root)
    assert outcome(codes.sign_in, site, code, CAMPUS) == "wrong-code"


@pytest.mark.parametrize("name", ["", " ", "a\nb", "x" * 101])
def test_an_instructor_needs_a_name(site, gabarito, name):
    assert "name" in gabarito("codes", "instructor", name, cwd=site.root, expect=2).err


def test_an_assistant_signs_in_until_removed_and_has_one_role(site, gabarito):
    code = gabarito("codes", "assistant", "Rui", "--json", cwd=site.root).json["code"]
    who = codes.sign_in(site, code, CAMPUS)
    cookies = {sessions.cookie_name(site): sessions.open_session(site, who)}
    assert (who.role, who.id) == ("assistant", "Rui") and sessions.identify(site, cookies) == who
    assert "is an assistant" in gabarito("codes", "instructor", "Rui", cwd=site.root, expect=2).err
    gabarito("codes", "assistant", "Rui", "--remove", cwd=site.root)
    assert sessions.identify(site, cookies).role == "guest"
