"""The one route behind the staff pages. It is always a POST, since even opening an answer takes it from the pile."""

import json
import logging
from dataclasses import asdict
from functools import partial

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from assignments.internal import InputError, Language
from grader._access import sessions
from grader._access.identity import require_staff
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._review import claims
from grader._site.guards import PRIVATE, own_body
from quiz_app._marking import answers, requests, reviews
from quiz_app._marking.screen import Drawn, Screen
from quiz_app._visit import Visit

MAX_BODY_BYTES = 512 * 1024


class Call(BaseModel):
    lang: Language = "en"
    place: dict[str, str] = {}
    form: dict[str, list[str]] = {}


def staff_route(site: Site) -> Route:
    return Route("/api/staff/{page}", partial(_serve, site), methods=["POST"])


def _still_marking(screen: Screen) -> Drawn:
    claims.renew(screen.visit.site, screen.visit.who)
    return Drawn("", {}, conflict=False)


PAGES = {"marking": answers.page, "requests": requests.page, "reviews": reviews.page, "active": _still_marking}


async def _serve(site: Site, request: Request) -> Response:
    if request.path_params["page"] not in PAGES:
        raise HTTPException(404)
    try:
        call = Call.model_validate_json(await own_body(request, MAX_BODY_BYTES))
    except ValidationError:
        raise HTTPException(400, "This form cannot be read.") from None
    status, content = await run_in_threadpool(_answer, site, request, call)
    return Response(json.dumps(content), status, PRIVATE, "application/json")


def _answer(site: Site, request: Request, call: Call) -> tuple[int, dict[str, object]]:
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
