"""Bank exercises use only public names, and only an answer kind knows what kind it is."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
OURS = ("assignments", "reference", "grader", "quiz_app")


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
