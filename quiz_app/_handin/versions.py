"""A student's versions of one assignment, with their times and marks, and the place in which they hand in."""

import json
from urllib.parse import quote

from markupsafe import Markup

from assignments.internal import Messages
from grader._access.refusals import Refused
from grader._homework import uploads
from grader._homework.own_marks import OwnVersions, VersionRow
from grader._homework.uploads import Receipt
from quiz_app._show import notice_tag, tag
from quiz_app._visit import Phrases, Visit

say = Phrases(Messages(__file__))
SCRIPT_WORDS = ("sending", "not-handed-in", "not-confirmed", "replace-anyway", "keep-my-work", "kept", "list-failed")


def upload_box(visit: Visit, name: str) -> Markup:
    """Filled by `static/hand-in.js`. It is the same at every run, so that a rerun leaves it alone."""
    words = {key: say.messages.template(key, visit.lang) for key in SCRIPT_WORDS}
    words["too-large"] = Refused("file-too-large", limit=uploads.MAX_BYTES // 10**6).text(visit.lang)
    settings = {"address": f"/api/assignments/{quote(name)}?lang={visit.lang}", "maxBytes": uploads.MAX_BYTES}
    chooser = tag("label", say(visit, "choose-file"), Markup('<input type="file">'), class_="gb-button gb-primary")
    return tag(
        "div",
        tag("p", say(visit, "upload")),
        chooser,
        tag("div", class_="gb-outcome", role="alert"),
        tag("div", class_="gb-versions", aria_live="polite"),
        class_="gb-hand-in",
        data_settings=json.dumps({**settings, "words": words}, ensure_ascii=False),
    )


def versions_html(visit: Visit, name: str, standing: OwnVersions) -> Markup:
    pieces = []
    address = f"/files/feedback/{quote(name)}"
    if standing.has_feedback:
        pieces.append(tag("p", tag("a", say(visit, "feedback"), href=address, class_="gb-button")))
    if settled := standing.settled:
        pieces.append(tag("p", say(visit, "state-final"), " ", tag("b", visit.score(settled.points, settled.out_of))))
        if settled.why:
            pieces.append(tag("p", settled.why, class_="gb-text"))
        pieces.append(tag("p", say(visit, "upload-ends-settled"), class_="gb-detail"))
    if standing.tries:
        key = "tries-left" if standing.tries_left else "no-tries-left"
        pieces.append(tag("p", say(visit, key, left=standing.tries_left, tries=standing.tries), class_="gb-detail"))
    if standing.stopped and standing.rows and standing.rows[-1].state == "waiting":
        pieces.append(notice_tag(say(visit, "stopped"), "warn"))
    if standing.rows:
        rows = (_version(visit, row, row is standing.rows[-1], address) for row in reversed(standing.rows))
        pieces.append(tag("ul", *rows))
    else:
        pieces.append(notice_tag(say(visit, "nothing-handed-in")))
    return Markup().join(pieces)


def when(visit: Visit, receipt: Receipt) -> str:
    date = visit.date(receipt.received_at) if receipt.received_at else "—"
    return f"{date} ({say(visit, 'late')})" if receipt.late else date


def _version(visit: Visit, row: VersionRow, counts: bool, address: str) -> Markup:
    receipt = row.receipt
    title = tag("b", say(visit, "version", version=receipt.version))
    role = tag("span", say(visit, "counts" if counts else "replaced"), class_="gb-role")
    code = tag("span", f"{say(visit, 'receipt')} ", tag("code", receipt.digest))
    received = tag(
        "div",
        tag("p", title, " ", role),
        tag("p", when(visit, receipt), class_="gb-detail"),
        tag("p", code, class_="gb-detail"),
    )
    mark = []
    if row.points is not None:
        mark.append(tag("p", tag("b", visit.score(row.points, row.out_of))))
    if row.state != "none":
        mark.append(tag("p", say(visit, f"state-{row.state}"), class_="gb-detail"))
    if row.has_page:
        mark.append(tag("p", tag("a", say(visit, "diagnoses"), href=f"{address}/{receipt.version}")))
    return tag("li", received, tag("div", *mark), class_="gb-counts" if counts else "")
