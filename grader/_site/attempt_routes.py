"""What a browser asks during an attempt. Each edit is one small request, which runs no Streamlit script."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy.exc import SQLAlchemyError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from assignments.internal import LANGUAGES
from grader._access import sessions
from grader._access.identity import Identity
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._quizzes import exams
from grader._site.attempt_json import Json, answers_json, attempt_json
from grader._site.guards import PRIVATE, same_origin_body
from grader._site.waiting import Urgency, WaitingLine

MAX_BODY_BYTES = 256 * 1024  # above the longest answer, however its characters are escaped
# The browser asks again after 401 and 503. Any other refusal is 422.
STATUSES = {"students-only": 401, "no-attempt": 404, "no-exam": 404, "stale": 409, "busy": 503, "not-saved": 503}


class Edit(BaseModel):
    key: str = Field(pattern=r"^[0-9]{1,9}/.+$")  # the question's number and the field's name
    text: str
    version: int  # of the answer that it replaces


class HandIn(BaseModel):
    versions: int  # see `exams.submit`


@dataclass(frozen=True)
class AttemptRequest:
    site: Site
    who: Identity
    lang: str
    path: dict[str, Any]
    body: bytes
    arrived: datetime


def attempt_routes(site: Site) -> list[Route]:
    serve = partial(_serve, site, WaitingLine(site))
    return [
        Route("/api/attempts/{id:int}/answers", partial(serve, _save, "answer"), methods=["POST"]),
        Route("/api/attempts/{id:int}/hand-in", partial(serve, _hand_in, "answer"), methods=["POST"]),
        Route("/api/attempts/{id:int}/poll", partial(serve, _read, "poll"), methods=["GET"]),
        Route("/api/attempts/{id:int}", partial(serve, _read, "page"), methods=["GET"]),
        Route("/api/exams/{name}/start", partial(serve, _start, "page"), methods=["POST"]),
    ]


def _start(sent: AttemptRequest) -> Json:
    return _attempt(sent, exams.start(sent.site, sent.who, sent.path["name"]).id)


def _read(sent: AttemptRequest) -> Json:
    return _attempt(sent, sent.path["id"])


def _save(sent: AttemptRequest) -> Json:
    edit = Edit.model_validate_json(sent.body)
    number, _, name = edit.key.partition("/")
    answers, replaces = {name: edit.text}, {name: edit.version}
    saved = exams.save(sent.site, sent.who, sent.path["id"], int(number), answers, sent.lang, replaces, sent.arrived)
    return {"answers": answers_json(saved)}


def _hand_in(sent: AttemptRequest) -> Json:
    shown = HandIn.model_validate_json(sent.body)
    exams.submit(sent.site, sent.who, sent.path["id"], shown.versions, sent.arrived)
    return _read(sent)


def _attempt(sent: AttemptRequest, attempt_id: int) -> Json:
    return attempt_json(sent.site, *exams.attempt_with_questions(sent.site, sent.who, attempt_id, sent.lang))


async def _serve(
    site: Site, line: WaitingLine, handle: Callable[[AttemptRequest], Json], urgency: Urgency, request: Request
) -> Response:
    body = await same_origin_body(request, MAX_BODY_BYTES) if request.method == "POST" else b""
    arrived = site.now()  # after the body, or a request could be begun before the deadline and finished after it
    lang = request.query_params.get("lang", "")
    if lang not in LANGUAGES:
        lang = "en"

    def job() -> Json:
        with site.holding_course():
            who = sessions.identify(site, request.cookies)
            return handle(AttemptRequest(site, who, lang, request.path_params, body, arrived))

    try:
        return _reply(await line.run(request.headers.get("cookie", ""), urgency, job))
    except Refused as refusal:
        return _refusal(refusal, lang)
    except ValidationError:
        return _refusal(Refused("wrong-form"), lang)
    except SQLAlchemyError as error:
        logging.getLogger("gabarito").error("The store cannot be reached: %s", error)
        return _refusal(Refused("not-saved"), lang)


def _refusal(refusal: Refused, lang: str) -> Response:
    content: Json = {"reason": refusal.reason, "message": refusal.text(lang)}
    if isinstance(refusal, exams.Stale):
        content["answers"] = answers_json(refusal.question)
    return _reply(content, STATUSES.get(refusal.reason, 422))


def _reply(content: Json, status: int = 200) -> Response:
    return Response(json.dumps(content), status, PRIVATE, "application/json")
