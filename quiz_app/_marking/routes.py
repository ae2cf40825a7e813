"""The routes behind the staff pages. A page is always a POST, since even opening an answer takes it from the pile."""

import json
import logging
from dataclasses import asdict
from functools import partial

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from assignments.internal import InputError, Language
from grader._access import sessions
from grader._access.identity import require_instructor, require_staff
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._homework.assignment import enrolled
from grader._lms.grade_table import as_xlsx, table
from grader._marks.assessments import assessments, by_name
from grader._marks.exported import ExportedMarks
from grader._marks.totals import class_totals
from grader._review import claims
from grader._site.guards import PRIVATE, same_origin_body
from quiz_app._marking import answers, requests, reviews
from quiz_app._marking.screen import Drawn, Screen
from quiz_app._visit import Visit

MAX_BODY_BYTES = 512 * 1024
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class PageRequest(BaseModel):
    lang: Language = "en"
    place: dict[str, str] = {}
    form: dict[str, list[str]] = {}


def staff_route(site: Site) -> Route:
    return Route("/api/staff/{page}", partial(_serve, site), methods=["POST"])


def marks_route(site: Site) -> Route:
    return Route("/files/marks.xlsx", partial(_all_marks, site), methods=["GET"])


def _all_marks(site: Site, request: Request) -> Response:
    """The workbook that `gabarito export grades` writes."""
    course, now = site.course, site.now()
    try:
        require_instructor(sessions.identify(site, request.cookies))
        listed = list(by_name(assessments(course, now, site)).values())
        totals = class_totals(course, now, listed) if course.settings.grades else None
        rows = table(enrolled(course), [ExportedMarks.of(each, "none") for each in listed], totals)
    except Refused as refusal:
        return PlainTextResponse(refusal.text(course.settings.language), 403, PRIVATE)
    except InputError as error:
        return PlainTextResponse(str(error), 422, PRIVATE)
    return Response(as_xlsx(rows), 200, {**PRIVATE, "Content-Disposition": "attachment"}, XLSX)


def _still_marking(screen: Screen) -> Drawn:
    claims.renew(screen.visit.site, screen.visit.who)
    return Drawn("", {}, conflict=False)


PAGES = {"marking": answers.page, "requests": requests.page, "reviews": reviews.page, "active": _still_marking}


async def _serve(site: Site, request: Request) -> Response:
    if request.path_params["page"] not in PAGES:
        raise HTTPException(404)
    try:
        call = PageRequest.model_validate_json(await same_origin_body(request, MAX_BODY_BYTES))
    except ValidationError:
        raise HTTPException(400, "This form cannot be read.") from None
    status, content = await run_in_threadpool(_answer, site, request, call)
    return Response(json.dumps(content), status, PRIVATE, "application/json")


def _answer(site: Site, request: Request, call: PageRequest) -> tuple[int, dict[str, object]]:
    """With a `message` in place of a page, the browser leaves the page and its forms as they are."""
    visit = Visit(site, sessions.identify(site, request.cookies), call.lang)
    try:
        require_staff(visit.who)
        return 200, asdict(PAGES[request.path_params["page"]](Screen(visit, call.place, call.form)))
    except Refused as refusal:
        statuses = {"staff-only": 403, "instructors-only": 403, "not-found": 404}
        return statuses.get(refusal.reason, 422), {"message": refusal.text(call.lang)}
    except InputError as error:
        return 422, {"message": str(error)}
    except Exception:
        logging.getLogger("gabarito").exception("A staff page failed")
        return 500, {"message": visit.say("failed")}
