"""Fills in the scripts and workflows that install Gabarito elsewhere."""

import re
import sys
from pathlib import Path
from urllib.parse import urlsplit

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from assignments.internal import InputError
from grader._course.folder import Course


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        variable_start_string="<<<",  # GitHub's own expressions use Jinja's usual braces
        variable_end_string=">>>",
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    # The instructor's own version, since another could run a student's code differently.
    return environment.get_template(template).render(
        values, python=f"{sys.version_info.major}.{sys.version_info.minor}"
    )


def requirement(course: Course) -> str:
    """`install_url` as pip takes it. It holds nothing that a shell or YAML would read as syntax."""
    url = course.settings.install_url.strip().removeprefix("git+")
    if not re.fullmatch(r"(https?|ssh|file)://[\w.:/@+~%=#-]+", url, re.ASCII):
        raise InputError(
            "Set install_url in course.toml to the git URL of Gabarito, such as "
            '"https://git.example.edu/you/gabarito.git@v0.1.0".'
        )
    parts = urlsplit(url)
    if parts.password or (parts.username and parts.scheme != "ssh"):
        raise InputError("install_url in course.toml holds a password or token, which would be handed out. Remove it.")
    return f"gabarito[data] @ git+{url}" if _uses_data_libraries(course) else f"git+{url}"


def _uses_data_libraries(course: Course) -> bool:
    """The words count too, since a prompt may offer students a library that the solution does not use."""
    files = [path for pattern in ("*.py", "*.jinja", "*.md") for path in course.root.glob(f"exercises/*/{pattern}")]
    return any(re.search(rb"pandas|sklearn|scikit-learn", path.read_bytes()) for path in files)
