import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_the_source_imports_is_declared():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    ours, project = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"], settings["project"]
    extras = [line for name, lines in project["optional-dependencies"].items() if name != "dev" for line in lines]
    declared = {re.match(r"[\w-]+", line)[0] for line in [*project["dependencies"], *extras]}
    provided = {
        module
        for module, names in packages_distributions().items()
        if declared & {name.lower().replace("_", "-") for name in names}
    }
    used = {module for package in ours for path in (ROOT / package).rglob("*.py") for module in imported(path)}
    assert used - provided - {*ours, *sys.stdlib_module_names} == {"pytest"}  # which alone loads our plugin
