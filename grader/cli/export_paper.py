"""`gabarito export paper`: a quiz as a PDF for each student, with the marker's keys."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli._output import JsonFlag, LanguageOption, SectionOption, print_json, print_warnings

BATCH = 25  # students for each run of pandoc, which bounds the memory used


def register(app: typer.Typer) -> None:
    app.command()(paper)


def paper(
    quiz: Annotated[str, typer.Argument(help="A quiz in course.toml.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder that gets papers/ and keys/.")],
    student: Annotated[list[str] | None, typer.Option(metavar="ID", help="Just this student.")] = None,
    section: SectionOption = None,
    lang: LanguageOption = None,
    fonts: Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="A folder of more fonts.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write each student's own paper, and its key with worked solutions. Needs the `paper` extra."""
    from assignments.internal import InputError
    from assignments.internal.paper import Paper, Typesetter, typeset
    from grader._course.files import write_whole
    from grader._course.folder import Course
    from grader._quizzes.draw import draw_questions, paper_id
    from grader._store.timing import window

    course = Course.open().narrowed(section)
    language, ids = lang or course.settings.language, list(dict.fromkeys(student or course.roster))
    if unknown := [id_ for id_ in ids if id_ not in course.roster]:
        raise InputError(f"{unknown[0]} is not on the roster. `gabarito roster list` shows who is.")
    if not ids:
        raise InputError("Nobody is enrolled. Run `gabarito roster import FILE`.")

    def paper_of(id_: str) -> Paper:
        questions = [(question.variant, question.points) for question in draw_questions(course, quiz, id_)]
        settings = course.settings.quizzes[quiz]
        minutes = window(course, settings, id_).minutes
        name = f"{course.roster[id_].name} ({id_})"
        return Paper(settings.title or quiz, name, paper_id(course, quiz, id_), questions, minutes)

    typesetter, written = Typesetter(fonts), []
    for start in range(0, len(ids), BATCH):
        papers = {id_: paper_of(id_) for id_ in ids[start : start + BATCH]}
        for id_, pdfs in zip(papers, typeset(list(papers.values()), language, typesetter), strict=True):
            paths = {"paper": output / "papers" / f"{id_}.pdf", "key": output / "keys" / f"{id_}.pdf"}
            for path, content in zip(paths.values(), pdfs, strict=True):
                write_whole(path, content)
            written.append({"student": id_, "variant": papers[id_].variant_id, **paths})
    with_files = [name for name in course.settings.quizzes[quiz].exercises if course.bank[name].has_data_files]
    print_warnings(f"{name} needs data files, which students do not get with a paper." for name in with_files)
    if as_json:
        return print_json(written)
    print(f"Wrote {len(ids)} paper(s) to {output / 'papers'}, and the marker's keys to {output / 'keys'}.")
    if course.settings.quizzes[quiz].online:
        print(f"{quiz} is also online, with these very questions. If it is sat only on paper, set `online = false`.")
