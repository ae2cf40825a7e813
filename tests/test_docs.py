"""The manual agrees with the product."""

import doctest
import importlib
import inspect
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from grader._course.settings import Settings
from grader.cli import build

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SURFACE = ROOT / "docs/python.md"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    return re.findall(rf"^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), target


def test_the_readme_leads_to_every_page():
    assert not [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")]


@each_page
def test_commands_and_their_options_exist(page):
    tree = build()
    for line in re.findall(r"^(?:\$ )?gabarito (.*)", "".join(blocks(page, "sh", "console")), re.M):
        command, words = tree, shlex.split(line.partition("&&")[0], comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known, line


@each_page
def test_settings_examples_are_accepted(page):
    for example in map(tomllib.loads, blocks(page, "toml")):
        if "right" not in example:  # else a question.toml
            assert Settings.model_validate(example).model_fields_set == set(example)


def test_the_python_examples_print_what_they_show():
    outcome = doctest.testfile(str(SURFACE), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def written_as(name, function):
    signature = inspect.signature(function)
    bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    return f"{name}{inspect.Signature(bare)}"


@pytest.mark.parametrize(
    "name", ["assignments.answers", *(f"reference.{path.stem}" for path in sorted(ROOT.glob("reference/[!_]*.py")))]
)
def test_the_surface_lists_each_public_function_as_it_is(name):
    module = importlib.import_module(name)
    section = SURFACE.read_text("utf-8").split(f"## `{name}`\n")[1].split("\n## ")[0]
    own = {key: value for key, value in vars(module).items() if getattr(value, "__module__", "").startswith(name)}
    public = {written_as(key, value) for key, value in own.items() if not key.startswith("_")}
    assert set(re.findall(r"^\| `(.*?)` \|", section, re.M)) == public
