"""The marker's page, drawn from nbgrader's own template."""

import html

import lxml.html
import nbformat
import pytest
from nbconvert import HTMLExporter
from nbformat import v4
from nbgrader.server_extensions.formgrader import handlers

from grader._admin.create import create_course
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.nbconfig import read_config
from grader._course.roster import Student, write_roster
from grader._homework.release import release

SCRIPT = "<script>planted()</script><img src=x onerror=planted()>"
BREAKOUT = 'AAAA" onerror="planted()'


@pytest.fixture
def page(tmp_path):
    create_course(tmp_path)
    write_whole(tmp_path / "course.toml", '[assignments.hw]\nexercises = ["explain-weight-sharing"]')
    write_roster(tmp_path, [Student("ana", "Ana")])
    release(course := Course.open(tmp_path), "hw")
    notebook = nbformat.read(course.handout("ana", "hw"), 4)
    notebook.cells[-1].source += f"\n{SCRIPT} so $a<b$ ![](attachment:a) ![](attachment:b) ![](attachment:lost)"
    notebook.cells[-1].source += "\n\n[c](javascript:planted()) [d] <javascript:planted()>\n\n[d]: javascript:planted()"
    notebook.cells[-1].source += f"\n\n{html.escape(SCRIPT)}\n\n```mermaid\n{SCRIPT}\n```"
    notebook.cells[-1].attachments = {"a": {"image/png": "QUJD"}, "b": {"image/png": BREAKOUT}}
    rich = dict.fromkeys(("text/html", "text/markdown", "text/latex", "image/svg+xml", "text/plain"), SCRIPT)
    outputs = [
        v4.new_output("display_data", {**rich, "application/javascript": "planted()"}),
        v4.new_output("display_data", {"image/png": "REVG"}, metadata={"image/png": {"width": BREAKOUT}}),
        v4.new_output("stream", text=SCRIPT),
        v4.new_output("error", ename=SCRIPT, evalue=SCRIPT, traceback=[SCRIPT]),
    ]
    notebook.cells += [v4.new_markdown_cell(SCRIPT), v4.new_raw_cell(SCRIPT), v4.new_code_cell(SCRIPT, outputs=outputs)]
    write_whole(path := tmp_path / "autograded/ana/hw/hw.ipynb", nbformat.writes(notebook))
    template = {"template_name": "formgrade", "extra_template_basedirs": [handlers.template_path]}
    exporter = HTMLExporter(config=read_config(tmp_path).raw, **template)
    resources = {"assignment_id": "hw", "student": "ana", "submission_id": "1", "index": 0, "total": 1}
    return lxml.html.fromstring(exporter.from_filename(str(path), resources)[0])


def test_the_marker_reads_the_rubric_and_runs_nothing_of_the_students(page):
    assert not page.xpath("//script[contains(., 'planted')] | //@*[contains(., 'planted')]")
    assert {"data:image/png;base64,QUJD", "data:image/png;base64,REVG"} <= {x.strip() for x in page.xpath("//img/@src")}
    text = page.text_content()
    assert text.index("script>planted()") < text.index("$a< b$") < text.index("Rubric") < text.index("Model answer")
    assert "gabarito: answer" not in text
    assert text.rindex("planted()") < text.index("Rubric"), "the added cells come before the model answer"
    [box] = page.xpath("//div[contains(@class, 'alert-info')][.//h4]")
    assert "100 boxes" in box.text_content() and "planted" not in box.text_content()
