import typer

from grader.cli._output import JsonFlag, print_json, print_table


def register(app: typer.Typer) -> None:
    @app.command()
    def status(as_json: JsonFlag = False) -> None:
        """Show where each assignment and exam stands, and what to do next."""
        from datetime import UTC, datetime

        from grader._grading.marks import enrolled, open_course
        from grader._status import stages

        course = open_course()
        found = list(stages(course, datetime.now(UTC)))
        if as_json:
            return print_json([vars(stage) for stage in found])
        rows = [
            (x.name, x.kind, x.state, ", ".join(f"{count} {status}" for status, count in x.counts.items()), x.next)
            for x in found
        ]
        title = f"{course.settings.title}: {len(enrolled(course))} students"
        print_table(("Name", "Kind", "State", "Students", "Next"), rows, title)
