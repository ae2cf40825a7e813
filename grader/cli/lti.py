"""`gabarito lti`: the link with an LMS."""

from typing import Annotated

import typer

from grader.cli._output import JsonFlag, print_json, print_list, print_table, print_warnings

SiteUrl = Annotated[str, typer.Argument(help="Where students reach the site, like https://course.example.edu")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and change nothing.")]


def register(app: typer.Typer) -> None:
    lti = typer.Typer(help="Sign students in from an LMS, and send marks back to it.", no_args_is_help=True)
    lti.command("register")(register_)
    for command in (settings, connect, roster, link, passback, log):
        lti.command()(command)
    app.add_typer(lti, name="lti")


def register_(site_url: SiteUrl, as_json: JsonFlag = False) -> None:
    """Print the one address that registers this course site in an LMS."""
    from grader._access.site import Site
    from grader._lti import registration

    with Site() as site:
        url = registration.invite(site, site_url)
    if as_json:
        return print_json({"url": url})
    print(url)
    print(f"Paste it into the LMS while `gabarito quiz` runs. It works once, for {registration.INVITATION_DAYS} days.")
    print("Give it only to the LMS's administrator: whoever has it can register an LMS of their own.")


def settings(site_url: SiteUrl, as_json: JsonFlag = False) -> None:
    """Print what to paste into the LMS, to register by hand."""
    from grader._access.site import Site
    from grader._lti import deep_linking, launches, registration, tool_key

    base = registration.checked_site_url(site_url)
    with Site() as site:
        public_key = tool_key.private_key(site).as_pem(private=False).decode()
    urls = {
        "launch_url": ("Tool URL, and redirection URI", base + launches.LAUNCH_PATH),
        "login_url": ("Initiate login URL", base + registration.LOGIN_PATH),
        "deep_linking_url": ("Content selection (Deep Linking) URL", base + deep_linking.CHOOSE_PATH),
        "keys_url": ("Public keyset URL", base + registration.KEYS_PATH),
    }
    if as_json:
        return print_json({name: url for name, (_, url) in urls.items()} | {"public_key": public_key})
    print_list("Paste into the LMS", [f"{label}: {url}" for label, url in urls.values()])
    print(f"\nIf the LMS cannot fetch the keyset, paste this public key instead:\n{public_key}")
    print(f'Then add to course.toml, with the values that the LMS shows:\n[lti]\nsite_url = "{base}"')
    print(*(f'{name} = ""' for name in ("issuer", "client_id", "auth_url", "token_url", "keys_url")), sep="\n")


def connect(
    deployment: Annotated[str, typer.Option(metavar="ID", help="The LMS's deployment id.")],
    course: Annotated[str, typer.Option(metavar="ID", help="The LMS's id of the course.")],
) -> None:
    """Let one course of the LMS in. Its teacher's first launch shows this command."""
    from grader._access.site import Site
    from grader._lti import registration

    with Site() as site:
        registration.connect(site, deployment, course)
    print("Connected. Open Gabarito from that course again. From then on, final and published marks go to it.")


def roster(
    add: Annotated[
        list[str] | None, typer.Option(metavar="USER_ID", help="This account is a new student. May be repeated.")
    ] = None,
    dry_run: DryRun = False,
    as_json: JsonFlag = False,
) -> None:
    """Add and link students from the LMS's class list. Nobody is ever removed."""
    from dataclasses import asdict

    from grader._access.site import Site
    from grader._lti import facts, members

    with Site() as site:
        result = members.import_members(site, facts.connected_lms(site), add or (), dry_run)
    if as_json:
        return print_json({name: value for name, value in asdict(result).items() if name != "encoding"})
    linked = [change.id for change in result.changed if change.field == "lti"]
    print_list("Added", [f"{student.id}  {student.name}  {student.email}".strip() for student in result.added])
    print_list("Linked to their account", linked)
    print_list("Left for you to decide", result.left_out)
    print_list("Not found in the LMS (if they left, run `gabarito roster withdraw ID`)", result.absent)
    print_list("In the LMS, and still withdrawn (to undo that: `gabarito roster withdraw ID --undo`)", result.withdrawn)
    print(f"{len(result.added)} added, {len(linked)} linked, {len(result.left_out)} left for you.")
    if dry_run:
        print("This was a dry run: nothing was changed.")


def link(
    student: Annotated[str, typer.Argument(help="As `gabarito roster list` shows them.")],
    user_id: Annotated[str, typer.Argument(help="Their account, as `gabarito lti roster` shows it.")],
) -> None:
    """Say which student an account of the LMS belongs to."""
    from grader._access.site import Site
    from grader._lti import facts, members

    with Site() as site:
        linked = members.link(site.course, facts.connected_lms(site), student, user_id)
    print_list("Linked", [f"{linked.id}  {linked.name}  (LMS {user_id})"])


def passback(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="By default, all.")] = None,
    dry_run: DryRun = False,
    again: Annotated[bool, typer.Option("--again", help="Also send the marks that the LMS already took.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Send final, published marks to the LMS now. `gabarito quiz` does this by itself."""
    from collections import Counter
    from dataclasses import asdict

    from grader._access.site import Site
    from grader._lti import facts
    from grader._lti.passback import NEED_ATTENTION, pass_back
    from grader._lti.status import say

    with Site() as site:
        report = pass_back(site, facts.connected_lms(site), names or (), dry_run, again)
    states = Counter(line.state for line in report.lines)
    if as_json:
        print_json(asdict(report))
    else:
        if rows := [(e.assessment, e.student, f"{e.points:g} / {e.max_points:g}") for e in report.unsent]:
            print_table(("Name", "Student", "Mark"), rows, "Would send" if dry_run else "Not sent yet")
        flagged = [line for line in report.lines if line.state in NEED_ATTENTION]
        notes = [f"{line.assessment}  {line.student}: {say(line.state, 'en', detail=line.detail)}" for line in flagged]
        print_list("Need attention", notes)
        print_warnings(report.problems)
        sent = "Dry run: nothing sent" if dry_run else f"{report.sent} sent"
        print(f"{sent}. {states['in-lms']} in the LMS, {states['waiting']} not final or not published.")
    if report.problems or (not dry_run and (report.unsent or states["unlinked"] or states["regrade"])):
        raise typer.Exit(1)


def log(as_json: JsonFlag = False) -> None:
    """List every mark that was sent to the LMS, or tried."""
    from dataclasses import asdict

    from grader._access.site import Site
    from grader._lti import facts, scores

    with Site() as site:
        found, course = scores.history(site, facts.connected_lms(site)), site.course
    if as_json:
        return print_json([asdict(score) for score in found])
    rows = []
    for score in found:
        when = course.local_time(score.tried_at) if score.tried_at else ""
        outcome = "taken" if score.confirmed else score.error or "not confirmed"
        name = score.assessment.removeprefix("gabarito-")
        rows.append((when, name, score.student, f"{score.points:g} / {score.max_points:g}", score.tries, outcome))
    print_table(("When", "What", "Student", "Mark", "Tries", "Outcome"), rows)
