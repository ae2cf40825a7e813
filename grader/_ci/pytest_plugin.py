"""`pytest --gabarito`: one test for each exercise of a notebook.

Every pytest run in this environment loads this module, so it imports nothing more until it is asked to.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from grader._ci.check import Check


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("gabarito").addoption("--gabarito", action="store_true", help="run notebooks' visible checks")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if parent.config.getoption("gabarito") and file_path.suffix.lower() == ".ipynb":
        return NotebookFile.from_parent(parent, path=file_path)
    return None


class NotebookFile(pytest.File):
    checks: dict[str, "Check"]

    def collect(self) -> Iterator[pytest.Item]:
        from assignments.internal import InputError
        from grader._ci.check import check_names, open_notebook

        try:
            names = check_names(open_notebook(self.path))
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for name in names:
            yield ExerciseItem.from_parent(self, name=name)

    def setup(self) -> None:
        from assignments.internal import InputError
        from grader._ci.check import check_file

        try:
            self.checks = {check.name: check for check in check_file(self.path).checks}
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None


class ExerciseItem(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, NotebookFile)
        check = self.parent.checks[self.name]
        if not check.passed:
            pytest.fail(check.message, pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name
