"""`gabarito import questions`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli._output import JsonFlag, Language, print_json, print_table


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Bring in material written elsewhere.", no_args_is_help=True)
    group.command()(questions)
    app.add_typer(group, name="import")


def questions(
    file: Annotated[Path, typer.Argument(help="Plain text: questions with their options, then an answer key.")],
    name: Annotated[str | None, typer.Option(help="Ids become NAME-01, NAME-02... Default: the file's name.")] = None,
    topic: Annotated[str | None, typer.Option(help="The questions' topic. Default: NAME.")] = None,
    lang: Annotated[Language | None, typer.Option(help="Default: the language of the key's heading.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite questions that differ from the file's.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Turn a book's multiple-choice section into questions in the course's exercises/."""
    from assignments.internal.tools import LETTERS, name_for, plan, read_file, refuse_clashes
    from grader._course.files import write_whole
    from grader._course.folder import Course

    exercises = Course.open().root / "exercises"
    reading = read_file(file, lang)
    name, language = name or name_for(file), lang or reading.lang
    folders = plan(reading, name, topic or name, language)
    refuse_clashes(folders, exercises, force)
    for folder in folders:
        for filename, text in folder.files.items():
            write_whole(exercises / folder.id / filename, text)
    rows = [
        {
            "id": folder.id,
            "line": question.line,
            "prompt": "\n\n".join(question.prompt),
            "options": ["\n\n".join(option) for option in question.options],
            "right": LETTERS[question.right],
            "comment": "\n\n".join(question.comment),
        }
        for folder, question in zip(folders, reading.questions, strict=True)
    ]
    if as_json:
        print_json({"language": language, "questions": rows, "notes": reading.notes})
        return
    print_table(
        ["Id", "Question", "Key", "Right option"],
        [
            (folder.id, question.prompt[0], LETTERS[question.right], question.options[question.right][0])
            for folder, question in zip(folders, reading.questions, strict=True)
        ],
    )
    for note in reading.notes:
        print(f"Note: {note}.")
    print(f"{len(folders)} question(s) in exercises/, language {language}. Check the keys above against the book.")
