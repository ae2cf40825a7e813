"""Commands about exercises. They run anywhere, and in a course folder they include its own."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli._output import JsonFlag, LanguageOption, print_json, print_table, print_warnings

if TYPE_CHECKING:
    from assignments.internal.exercises import Bank
    from assignments.internal.tools import proof


def register(app: typer.Typer) -> None:
    app.command("list")(list_exercises)
    app.command()(show)
    app.command()(preview)
    app.command()(verify)
    new = typer.Typer(help="Start an exercise of your own.", no_args_is_help=True)
    new.command()(exercise)
    app.add_typer(new, name="new")


def _bank_and_language() -> tuple["Bank", str]:
    from assignments.internal.exercises import Bank
    from grader._course.folder import Course

    if not Path("course.toml").exists():
        return Bank(), "en"
    course = Course.open()
    return course.bank, course.settings.language


def list_exercises(as_json: JsonFlag = False) -> None:
    """List the exercises."""
    from assignments.internal import InputError

    bank, lang = _bank_and_language()
    loaded, broken = [], []
    for name in bank.ids:
        try:
            loaded.append(bank[name])
        except InputError as error:
            broken.append(f"{name} is not listed, because it is broken. {error}")
    print_warnings(broken)
    if as_json:
        fields = ("id", "kind", "topic", "points", "parametrized", "conceptual", "languages", "mistakes")
        listed = [{**{name: getattr(x, name) for name in fields}, "title": x.title(lang)} for x in loaded]
        return print_json([{**each, "draft": each["id"] in bank.drafts} for each in listed])
    rows = [
        (x.id, x.kind, x.topic, f"{x.points:g}", len(x.mistakes), " ".join(x.languages), x.title(lang)) for x in loaded
    ]
    print_table(("Exercise", "Kind", "Topic", "Points", "Mistakes", "Languages", "Title"), rows)
    _tell_of_drafts(bank.drafts)
    if not bank.lists_built_in:
        print("Built-in exercises can still be set by name: `gabarito list` outside the course folder shows them.")


def _tell_of_drafts(drafts: frozenset[str]) -> None:
    for name in sorted(drafts):
        print(f"{name} is a draft, which no student gets until you delete exercises/{name}/DRAFT.")


def show(
    exercise: str,
    seed: Annotated[int | None, typer.Option(min=0, help="Which variant to draw; 0 by default.")] = None,
    textbook: Annotated[bool, typer.Option("--textbook", help="The book's own numbers.")] = False,
    lang: LanguageOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show one variant of an exercise, with its key and worked solution."""
    from assignments.internal.exercises import blamed
    from assignments.internal.tools import sheet, sheet_text

    if textbook and seed is not None:
        raise typer.BadParameter("give --seed or --textbook, not both")
    bank, course_lang = _bank_and_language()
    variant = bank.textbook(exercise) if textbook else bank.draw(exercise, seed or 0)
    with blamed(variant.exercise):
        data = sheet(variant.words_only, lang or course_lang)
    if as_json:
        return print_json(data)
    print(sheet_text(data))


def preview(
    exercise: str,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The HTML file to write.")],
    variants: Annotated[int, typer.Option(min=1, max=100, help="How many to show.")] = 4,
    lang: LanguageOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a page with several variants as a student sees them, each with its key, mistakes and solution."""
    from assignments.internal.tools import preview_page, proof
    from grader._course.files import write_whole

    bank, course_lang = _bank_and_language()
    write_whole(output, preview_page(bank, exercise, variants, lang or course_lang))
    fault = proof.first_fault(bank, exercise)
    warnings = [f"{exercise} fails `gabarito verify`: {fault}"] if fault else []
    print_warnings(warnings)
    if as_json:
        return print_json({"exercise": exercise, "output": output, "warnings": warnings})
    print(f"Wrote {output}. Open it in a browser. It shows the keys, so keep it from students.")


def verify(
    exercises: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100_000, help="How many variants of each to try.")] = 50,
    force: Annotated[bool, typer.Option("--force", help="Also check those that passed and have not changed.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Prove that every exercise marks as it should."""
    from assignments.internal.tools import proof

    bank, _ = _bank_and_language()
    ids = [bank.folder(name).name for name in exercises or bank.ids]
    proofs = proof.verify(bank.course_root, ids, seeds, os.cpu_count() or 1, Path(".gabarito-cache"), force)
    if as_json:
        print_json([{**asdict(each), "ok": not each.faults} for each in proofs])
    else:
        _print_proofs(proofs, seeds)
        _tell_of_drafts(bank.drafts & set(ids))
    raise typer.Exit(1 if any(each.faults for each in proofs) else 0)


def _print_proofs(proofs: list["proof.Proof"], seeds: int) -> None:
    from assignments.internal.tools import proof

    rows = []
    for each in proofs:
        variants = f"{each.variants}+" if each.variants >= proof.ENOUGH_VARIANTS else str(each.variants)
        rows.append((each.id, "FAILED" if each.faults else "ok", variants, each.few_variants))
    print_table(("Exercise", "Result", "Distinct variants", "Why few"), rows)
    for each in proofs:
        for fault in each.faults:
            print(f"{each.id}, {'every seed' if fault.seed is None else f'seed {fault.seed}'}: {fault.message}")
    if skipped := sum(each.skipped for each in proofs):
        print(f"Skipped {skipped} that passed before and did not change. Add --force to check everything.")
    passed = sum(not each.faults for each in proofs)
    print(f"{passed} of {len(proofs)} exercises hold over {seeds} seeds.")


def exercise(name: str, lang: LanguageOption = None) -> None:
    """Start an exercise from a working example, or copy a built-in one to change it."""
    from datetime import UTC, datetime

    from assignments.internal.tools import new_exercise
    from grader._course.folder import Course
    from grader._keys import Keys

    course = Course.open()
    # A draft in place of a built-in exercise that is already set would stop its exam.
    set_in = Keys(course, datetime.now(UTC)).set_in(name) if name in course.bank else []
    folder = new_exercise(course.root, name, lang or course.settings.language, draft=not set_in)
    print(f"Wrote {', '.join(sorted(path.name for path in folder.iterdir()))} in exercises/{name}/.")
    print(f"Edit them, then run `gabarito show {name}` and `gabarito verify {name}`.")
    if set_in:
        print(f"It is not a draft, since {set_in[0].name} already uses it: students get each change that you save.")
    else:
        print(f"It is a draft, which no student gets. When it is finished, delete exercises/{name}/DRAFT.")
