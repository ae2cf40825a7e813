"""A file goes straight to the server, not through Streamlit, so that the page always learns what became of it."""

import logging
from asyncio import Semaphore
from collections.abc import Callable
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from assignments.internal import LANGUAGES
from grader._access import sessions
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._homework import own_marks, uploads
from grader._site.guards import PRIVATE, same_origin_body
from quiz_app._handin.versions import say, versions_html, when
from quiz_app._visit import Visit

AT_ONCE = 2  # so that a rush before a deadline leaves the server to an exam's answers
Json = dict[str, object]


def handin_routes(site: Site) -> list[Route]:
    serve = partial(_serve, site, Semaphore(AT_ONCE))
    return [Route("/api/assignments/{name}", serve, methods=["GET", "POST"])]


async def _serve(site: Site, turns: Semaphore, request: Request) -> Response:
    name, asked = request.path_params["name"], request.query_params.get("lang")
    lang = asked if asked in LANGUAGES else site.course.settings.language

    async def run(job: Callable[[Visit], object]) -> object:
        def as_visitor() -> object:
            with site.holding_course():
                return job(Visit(site, sessions.identify(site, request.cookies), lang))

        async with turns:
            return await run_in_threadpool(as_visitor)

    try:
        if request.method != "POST":
            return JSONResponse(await run(partial(_versions, name)), headers=PRIVATE)
        # Before the file is read, so that a stranger cannot fill the memory. It does not wait its turn.
        await run_in_threadpool(lambda: uploads.student_with(site, sessions.identify(site, request.cookies), name))
        content = await _file(request)
        arrived, confirmed = site.now(), request.query_params.get("confirmed") == "yes"

        def hand_in(visit: Visit) -> Json:
            receipt = uploads.hand_in(site, visit.who, name, content, confirmed, arrived)
            return {"message": say(visit, "received", version=receipt.version, date=when(visit, receipt))}

        return JSONResponse(await run(hand_in), headers=PRIVATE)
    except Refused as refusal:
        status = 403 if refusal.reason == "students-only" else 422
        return JSONResponse({"reason": refusal.reason, "message": refusal.text(lang)}, status, PRIVATE)
    except ClientDisconnect:
        logging.getLogger("gabarito").info("An upload was cut short.")
        return Response(status_code=400)


async def _file(request: Request) -> bytes:
    try:
        return await same_origin_body(request, uploads.MAX_BYTES)
    except HTTPException as error:
        if error.status_code == 413:
            raise Refused("file-too-large", limit=uploads.MAX_BYTES // 10**6) from None
        raise


def _versions(name: str, visit: Visit) -> Json:
    standing = own_marks.standing(visit.site, visit.who, name)
    marking = any(row.state == "marking" for row in standing.rows)
    return {"html": versions_html(visit, name, standing), "marking": marking}
