import pytest

from grader._sandbox import Limits, Sandbox, unavailable
from tests.grader.marking.personal import Class


@pytest.fixture(scope="package")
def sandbox():
    with Sandbox(Limits(), confined=unavailable() is None) as box:
        yield box


@pytest.fixture(scope="package")
def class_(tmp_path_factory):
    return Class.release(tmp_path_factory.mktemp("course"))
