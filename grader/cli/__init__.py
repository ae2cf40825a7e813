"""The `gabarito` command.

Each module of this package adds its commands in `register(app)` and imports what they need inside them, so that
`--help` loads none of it.
"""

import atexit
import gc
import importlib
import io
import pkgutil
import sys

import typer
from typer.core import TyperGroup

from grader.cli._help import CommandsByStage


def build() -> TyperGroup:
    """The command tree."""
    app = typer.Typer(
        help="Personal, autograded notebooks, quizzes and exams. Start with `gabarito demo` or `gabarito init DIR`.",
        cls=CommandsByStage,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    export = typer.Typer(help="Write grades, questions and other files for use elsewhere.", no_args_is_help=True)
    for found in pkgutil.iter_modules(__path__):
        if not found.name.startswith("_"):
            module = importlib.import_module(f"{__name__}.{found.name}")
            module.register(export if found.name.startswith("export_") else app)
    app.add_typer(export, name="export")
    tree = typer.main.get_group(app)
    _summarise(tree)
    return tree


def _summarise(group: TyperGroup) -> None:
    """Each command's whole first sentence, which would otherwise be cut at the end of the line."""
    for command in group.commands.values():
        command.short_help = command.get_short_help_str(limit=200)
        if isinstance(command, TyperGroup):
            _summarise(command)


def main(arguments: list[str] | None = None) -> None:
    """Runs one command and exits: 0 when done, 1 when a check failed, 2 on bad usage or input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no reason to stop
    # Commands make many lasting objects and few cycles, so looking for garbage often, or at the exit, is wasted time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        build()(arguments, prog_name="gabarito")
    except (ValueError, OSError) as error:
        from assignments.internal import InputError

        if not isinstance(error, InputError | OSError):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
