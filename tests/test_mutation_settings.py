"""mutmut passes over a pattern that matches no file, so code that moved would drop out of its runs unnoticed."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["mutmut"]


def test_the_code_to_mutate_exists():
    patterns = [*SETTINGS["source_paths"], *SETTINGS["also_copy"], *SETTINGS["only_mutate"]]
    assert [pattern for pattern in patterns if not list(ROOT.glob(pattern))] == []


def test_the_tests_to_run_exist():
    arguments = SETTINGS["pytest_add_cli_args_test_selection"]
    for argument in arguments[: arguments.index("-m")]:
        path, _, test = argument.partition("::")
        assert (ROOT / path).exists(), argument
        assert not test or f"def {test}(" in (ROOT / path).read_text("utf-8"), argument
