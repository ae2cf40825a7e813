"""Bank exercises use only public names, and only an answer kind knows what kind it is."""

import ast
import re
from pathlib import Path

import assignments
from assignments._kinds.base import Kind

ROOT = Path(__file__).parents[2]
OURS = ("assignments", "reference", "grader", "quiz_app")
KINDS = {name: each for name, each in vars(assignments).items() if isinstance(each, type) and issubclass(each, Kind)}
# Notebook cells and lesson blocks have a `kind` too, which may be "code".
ANSWER_KIND = re.compile(r"\b(entry|exercise|field|f|bank\[.*\])\.kind$|\b(kind|answer|form)\.name$")


def documented():
    """The public names of each module, from docs/python.md."""
    sections = re.findall(
        r"^## `([\w.]+)`\n(.*?)(?=^## |\Z)", (ROOT / "docs/python.md").read_text("utf-8"), re.M | re.S
    )
    names = {f"{module}.{name}" for module, text in sections for name in re.findall(r"`(\w+)[`(]", text)}
    return names | {module for module, _ in sections}


def used(path):
    """The dotted names that a file imports from Gabarito, or reaches through a module that it imported."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    imported = {alias.name: alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            imported |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    names = set(imported.values())
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            module = imported.get(node.value.id, "")
            if (ROOT / f"{module.replace('.', '/')}.py").is_file():
                names.add(f"{module}.{node.attr}")
    return {name for name in names if name.startswith(OURS)}


def test_exercises_use_only_what_the_manual_lists():
    files = [*ROOT.glob("assignments/bank/*/*.py"), *ROOT.glob("examples/*/exercises/*/*.py")]
    public = documented()
    assert len(files) > 40
    assert not {f"{path.name}: {name}" for path in files for name in used(path) - public}


def asks_the_kind(node):
    """Whether it tests for an answer kind by its class, or compares something's `kind` with a kind's name."""
    if isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass"):
        return bool(set(re.findall(r"\w+", ast.unparse(node.args[1]))) & KINDS.keys())
    if isinstance(node, ast.Compare) and ANSWER_KIND.search(ast.unparse(node.left)):
        texts = {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}
        return any(kind.name in texts for kind in KINDS.values())
    return isinstance(node, ast.MatchClass) and ast.unparse(node.cls) in KINDS


def kind_tests(path):
    return [node.lineno for node in ast.walk(ast.parse(path.read_text("utf-8"))) if asks_the_kind(node)]


def test_no_code_outside_the_kinds_asks_which_kind_it_holds():
    files = [path for package in OURS for path in (ROOT / package).rglob("*.py") if "_kinds" not in path.parts]
    assert not [f"{path.relative_to(ROOT)}:{line}" for path in files for line in kind_tests(path)]


def test_both_ways_of_asking_are_noticed(tmp_path):
    (tmp_path / "a.py").write_text('isinstance(k, Code | str)\ncell.kind == "code"\nentry.kind in ("code", "x")\n')
    assert sorted(kind_tests(tmp_path / "a.py")) == [1, 3]
