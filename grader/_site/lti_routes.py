"""The addresses that an LMS sends browsers to. In a course that does not use LTI, none of them works."""

import asyncio
import shlex
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from assignments.internal import LANGUAGES, InputError
from grader._access.identity import Identity
from grader._access.refusals import Refused
from grader._access.sessions import Via
from grader._access.site import Site
from grader._course.site_settings import Lti
from grader._lti import deep_linking, launches, registration, tool_key
from grader._lti.launch_claims import Launch
from grader._site.guards import PRIVATE, limited_body
from grader._site.lti_page import page

MAX_FORM_BYTES = 200_000
LOGIN_FIELDS = ("iss", "login_hint", "lti_message_hint", "client_id", "target_link_uri")
THREADS = 4

Admit = Callable[[Request, Identity, Via, str], Response]
Form = Mapping[str, str]


def lti_routes(site: Site, admit: Admit) -> list[Route]:
    tool = _Tool(site, admit)
    return [
        Route(registration.LOGIN_PATH, tool.endpoint(tool.login), methods=["GET", "POST"]),
        Route(launches.LAUNCH_PATH, tool.endpoint(tool.launch), methods=["POST"]),
        Route(registration.KEYS_PATH, tool.public_keys, methods=["GET"]),
        Route(registration.REGISTER_PATH + "/{token}", tool.endpoint(tool.register), methods=["GET"]),
    ]


class _Tool:
    def __init__(self, site: Site, admit: Admit) -> None:
        self.site, self.admit = site, admit
        self.platform_keys = launches.PlatformKeys()
        # Threads of its own, so that an LMS that hangs cannot use up those that save an exam's answers.
        self.threads = ThreadPoolExecutor(THREADS, "lti")

    def endpoint(self, handle: Callable[[Request, Form], Response]) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            body = await limited_body(request, MAX_FORM_BYTES)
            form = {**request.query_params, **dict(parse_qsl(body.decode(errors="replace")))}
            try:
                return await asyncio.wrap_future(self.threads.submit(handle, request, form))
            except Refused as refusal:
                return page(self.site, self._language(), "refused", 403, text=refusal.text(self._language()))
            except InputError as error:
                return page(self.site, self._language(), "refused", 400, text=str(error))

        return respond

    def public_keys(self, _: Request) -> Response:
        """Not on the threads above: the LMS asks for this while one of them waits for the LMS."""
        if self.site.course.settings.lti is None and not registration.is_invited(self.site):
            raise HTTPException(404)
        return JSONResponse(tool_key.public_keys(self.site))

    def login(self, request: Request, form: Form) -> Response:
        """In a frame, browsers block cookies and the site refuses to show, so the launch moves to a new window."""
        lms = self._lms()
        address, state = launches.begin(self.site, lms, form)
        if form.get("target_link_uri") == lms.site_url + deep_linking.CHOOSE_PATH:
            return RedirectResponse(address, 303, PRIVATE)
        # An old browser does not say whether it is in a frame.
        if request.headers.get("sec-fetch-dest") != "document" and "in_window" not in form:
            fields = {name: form[name] for name in LOGIN_FIELDS if name in form}
            return page(self.site, self._language(), "new-window", fields=fields)
        response = RedirectResponse(address, 303, PRIVATE)
        # It ties the launch to this browser. SameSite=None, because the launch is a POST from another site.
        seconds = int(launches.STATE_LIFETIME.total_seconds())
        response.set_cookie(*self._cookie(state), seconds, secure=True, httponly=True, samesite="none")
        return response

    def launch(self, request: Request, form: Form) -> Response:
        site, lms = self.site, self._lms()
        launch = launches.verified(site, lms, self.platform_keys, form)
        lang = self._language(launch)
        if not lms.is_connected and launch.role(lms) == "instructor":
            ids = f"--deployment={launch.deployment_id}", f"--course={launch.course_id}"
            command = shlex.join(["gabarito", "lti", "connect", *ids])
            return page(site, lang, "connect", command=command, lms_title=launch.course_title or launch.course_id)
        try:
            launches.accept_course(site, lms, launch)
            if launch.message == "LtiDeepLinkingRequest":  # it signs nobody in, so needs no cookie
                found = deep_linking.choices(site, lms, launch)
                return page(site, lang, "choose", choices=found, return_url=launch.return_url)
            cookie, value = self._cookie(form["state"])
            if request.cookies.get(cookie) != value:
                raise Refused("lti-no-cookie")
            who = launches.person(site, lms, launch)
        except Refused as refusal:
            return page(site, lang, "refused", 403, text=refusal.text(lang))
        response = self.admit(request, who, "lti", f"{deep_linking.destination(who, launch)}?lang={lang}")
        response.delete_cookie(cookie, secure=True, httponly=True, samesite="none")
        return response

    def register(self, request: Request, form: Form) -> Response:
        configuration_url, lms_token = form.get("openid_configuration", ""), form.get("registration_token", "")
        registration.register(self.site, request.path_params["token"], configuration_url, lms_token)
        return page(self.site, self._language(), "registered")

    def _lms(self) -> Lti:
        if (lms := self.site.course.settings.lti) is None:
            raise HTTPException(404, "This course has no [lti] table in course.toml.")
        return lms

    def _language(self, launch: Launch | None = None) -> str:
        wish = (launch.locale or "")[:2].lower() if launch else ""
        return wish if wish in LANGUAGES else self.site.course.settings.language

    def _cookie(self, state: str) -> tuple[str, str]:
        """Its name and value. Each launch has its own, so that two tabs do not spoil each other's."""
        digest = self.site.course.digest("lti-browser", state)
        return f"__Host-gabarito_lti_{digest[:16]}", digest[16:]
