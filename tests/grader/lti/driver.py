"""A browser's part in a launch."""

from grader._access import sessions
from tests.grader.lti.lms import INSTRUCTOR, member
from tests.grader.site.helpers import SITE_URL

ANA = member("11", "Ana Souza", "ANA@example.org")
BIA = member("12", "Bia Reis", "bia@example.org", number="bia")
TEACHER = member("2", "Tess Teacher", "tess@example.org", roles=[INSTRUCTOR])


def login(client, lms, choosing=False, **fields):
    target = f"{SITE_URL}/lti/{'choose' if choosing else 'launch'}"
    form = {"iss": lms.url, "login_hint": "hint", "client_id": "client", "target_link_uri": target, **fields}
    return client.post("/lti/login", data=form, headers={"Sec-Fetch-Dest": "iframe" if choosing else "document"})


def launch_form(client, lms, who, **options):
    return lms.answer(login(client, lms, options.get("choosing", False)).headers["location"], who, **options)


def launch(client, lms, who, **options):
    return client.post("/lti/launch", data=launch_form(client, lms, who, **options))


def signed_in(site, client):
    return sessions.identify(site, dict(client.cookies))
