"""`gabarito --help` lists the commands by the stage of the term in which they are used."""

from typing import Any

from typer.core import TyperGroup

STAGES = {
    "Start a course": ("demo", "init", "roster", "codes", "lti", "status"),
    "Prepare exercises": ("list", "show", "new", "preview", "verify", "import"),
    "Hand out work": ("release", "quiz", "check", "extend"),
    "Mark it": ("collect", "grade", "settle", "similarity"),
    "End the term": ("marks", "excuse", "export"),
    "Keep the course safe": ("backup", "restore", "copy-store"),
}


class CommandsByStage(TyperGroup):
    # Typer keeps the types of these arguments private.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(len(name) for name in self.commands)
        for stage, names in STAGES.items():
            with formatter.section(stage):
                formatter.write_dl([(name.ljust(width), self.commands[name].short_help) for name in names])
