import pytest

from grader._sandbox import Limits, Sandbox, unavailable


@pytest.fixture(scope="package")
def sandbox():
    with Sandbox(Limits(), confined=unavailable() is None) as box:
        yield box
