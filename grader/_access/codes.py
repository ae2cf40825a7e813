"""Personal access codes.

A code is 80 bits, derived from the course secret and a stored salt, so it can be exported again although the store
holds only its keyed hash. Its first half finds the account and its second half proves it. Wrong guesses count against
the first half, which a stranger does not know: nobody is locked out by their name, or by their neighbours' typing.
"""

import hmac
import secrets
import unicodedata
from collections.abc import Iterable
from datetime import timedelta

from sqlalchemy import Connection, func, select

from assignments.internal import InputError
from grader._access.identity import GUEST, STAFF, Identity, StaffRole, identity_of
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.folder import Course
from grader._store.tables import codes, guesses, sessions

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, which has no I, L, O or U
LENGTH = 16
WINDOW = timedelta(minutes=15)
GUESSES_PER_CODE = 10
GUESSES_PER_ADDRESS = 100
MAX_NAME = 100


def issue(site: Site, students: Iterable[str] | None = None) -> dict[str, str]:
    """Codes for those of the students, by default the whole roster, who have none yet."""
    course = site.course
    wanted = dict.fromkeys(course.roster if students is None else [_enrolled(course, name) for name in students])
    with site.store.writing("codes") as db:
        served = set(db.scalars(select(codes.c.person).where(codes.c.role == "student")))
        return {student: _create(db, course, "student", student) for student in wanted if student not in served}


def export(site: Site) -> dict[str, str]:
    course = site.course
    with site.store.reading() as db:
        rows = {row.person: row for row in db.execute(select(codes).where(codes.c.role == "student"))}
    found = {student: _derive(course, rows[student].salt) for student in course.roster if student in rows}
    for student, code in found.items():
        if rows[student].digest != course.digest("code", code):
            raise InputError(f"The code of {student} was issued under another secret. Restore it, or reset the code.")
    return {student: _grouped(code) for student, code in found.items()}


def reset(site: Site, student: str) -> str:
    """A new code. The old one stops working, and whoever used it is signed out."""
    course = site.course
    with site.store.writing("codes") as db:
        _revoke(db, "student", _enrolled(course, student))
        return _create(db, course, "student", student)


def instructor(site: Site, name: str) -> str:
    return staff(site, "instructor", name)


def staff(site: Site, role: StaffRole, name: str) -> str:
    """A new code for an instructor or assistant, in place of any they had. The name signs what they change."""
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise InputError(f"Give the {role} a name of 1 to {MAX_NAME} printable characters.")
    with site.store.writing("codes") as db:
        held = db.scalar(select(codes.c.role).where(codes.c.person == name, codes.c.role.in_(STAFF)))
        if held not in (None, role):
            raise InputError(f"{name} is an {held}. Use another name, or end that with `codes {held} --remove` first.")
        _revoke(db, role, name)
        return _create(db, site.course, role, name)


def remove_staff(site: Site, role: StaffRole, name: str) -> None:
    with site.store.writing("codes") as db:
        known = sorted(db.scalars(select(codes.c.person).where(codes.c.role == role)))
        if name not in known:
            raise InputError(f"No {role} is called {name!r}. Those with a code: {', '.join(known) or 'none'}.")
        _revoke(db, role, name)


def sign_in(site: Site, typed: str, address: str) -> Identity:
    course, now = site.course, site.now()
    letters = unicodedata.normalize("NFKC", typed[:200]).upper().translate(str.maketrans("OIL", "011"))
    code = "".join(filter(str.isalnum, letters))
    if len(code) != LENGTH:
        raise Refused("wrong-code")
    handle, origin = _handle(course, code), course.digest("address", address)
    # One transaction, so that guesses sent together cannot all slip under the limit.
    with site.store.writing(handle) as db:
        count = select(func.count()).select_from(guesses).where(guesses.c.at > now - WINDOW)
        if db.execute(count.where(guesses.c.target == handle)).scalar_one() >= GUESSES_PER_CODE:
            raise Refused("too-many-guesses")
        account = db.execute(select(codes).where(codes.c.handle == handle)).first()
        right = account if account and hmac.compare_digest(account.digest, course.digest("code", code)) else None
        # A flood from one address is not recorded without end, and learns nothing of which first halves exist.
        flood = db.execute(count.where(guesses.c.target == origin)).scalar_one() >= GUESSES_PER_ADDRESS
        if right is None and (account or not flood):
            db.execute(guesses.insert(), [{"target": target, "at": now} for target in (handle, origin)])
            db.execute(guesses.delete().where(guesses.c.at <= now - WINDOW))
    if right is None:
        raise Refused("too-many-guesses" if flood else "wrong-code")
    if (who := identity_of(site, right.role, right.person)) == GUEST:
        raise Refused("not-enrolled")
    return who


def _enrolled(course: Course, student: str) -> str:
    if student not in course.roster:
        raise InputError(f"{student!r} is not on the roster. `gabarito roster list` shows the ids.")
    return student


def _create(db: Connection, course: Course, role: str, person: str) -> str:
    while True:
        salt = secrets.token_hex(16)
        code = _derive(course, salt)
        handle = _handle(course, code)
        if db.scalar(select(codes.c.person).where(codes.c.handle == handle)) is None:
            row = {"role": role, "person": person, "salt": salt, "handle": handle}
            db.execute(codes.insert(), {**row, "digest": course.digest("code", code)})
            return _grouped(code)


def _revoke(db: Connection, role: str, person: str) -> None:
    for table in (codes, sessions):
        db.execute(table.delete().where(table.c.role == role, table.c.person == person))


def _derive(course: Course, salt: str) -> str:
    return "".join(ALPHABET[byte % 32] for byte in bytes.fromhex(course.digest("code-salt", salt))[:LENGTH])


def _handle(course: Course, code: str) -> str:
    return course.digest("code-handle", code[: LENGTH // 2])


def _grouped(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, LENGTH, 4))
