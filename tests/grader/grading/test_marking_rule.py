"""An assignment keeps the marking rule that it was issued under, until the instructor asks for the newest."""

import json

import pytest

from grader._sandbox import unavailable
from tests.grader.grading.helpers import points

pytestmark = pytest.mark.skipif(bool(unavailable()), reason="needs the sandbox")


@pytest.mark.slow
def test_an_old_assignment_changes_its_rule_only_on_request(gabarito, run, tmp_path):
    def enrol_and_release(*students):
        (tmp_path / "class.csv").write_text("id,name\n" + "".join(f"{id},{id.title()}\n" for id in students))
        gabarito("roster", "import", tmp_path / "class.csv", cwd=root)
        gabarito("release", "hw", cwd=root)

    def rules():
        return [json.loads(path.read_text())["variants"][0].get("rule") for path in sorted(root.glob("issued/hw/*"))]

    root = tmp_path / "course"
    gabarito("init", root)
    with (root / "course.toml").open("a") as settings:
        settings.write('\n[assignments.hw]\nexercises = ["rnn-forward"]\n')
    enrol_and_release("ana")
    assert rules() == [2]
    record = root / "issued/hw/ana.json"
    record.write_text(record.read_text().replace(', "rule": 2', ""))  # as the first release wrote it
    swapped = (root / "solutions/ana/hw/hw.ipynb").read_text().replace("return Y_hat, H", "return H, Y_hat")
    (root / "submitted/ana/hw").mkdir(parents=True)
    (root / "submitted/ana/hw/hw.ipynb").write_text(swapped)
    enrol_and_release("ana", "bo")

    run()
    assert (points(root)["ana"], rules()) == (0, [None, None])
    assert "another order" in (root / "feedback/ana/hw/hw.html").read_text()
    assert [change["after"] for change in run("--newest-rule", "--dry-run")["changes"]] == [2.25]
    assert (points(root)["ana"], rules()) == (0, [None, None])
    run("--newest-rule")
    assert (points(root)["ana"], rules(), run()["graded"]) == (2.25, [2, 2], 0)
    enrol_and_release("ana", "bo", "cy")  # the course secret is still recognised
    assert rules() == [2, 2, 2]
