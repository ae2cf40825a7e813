"""`init --empty` and `preview`."""

import json
import shutil

import pytest
from lxml import etree

from assignments._bank import Bank
from grader._access.identity import Identity
from grader._access.site import Site
from grader._course.roster import Student, write_roster
from grader._quizzes import practice
from tests.test_example_course import EXAMPLE


@pytest.fixture
def root(gabarito, tmp_path):
    gabarito("init", "mine", "--empty")
    write_roster(tmp_path / "mine", [Student("ana", "Simulated Ana")])
    return tmp_path / "mine"


def test_an_empty_course_has_nothing_of_the_built_in_unit(gabarito, root):
    assert json.loads(gabarito("list", "--json", cwd=root).out) == []
    assert json.loads(gabarito("verify", "--json", cwd=root).out) == []
    assert "rnn" not in gabarito("status", cwd=root).out
    assert "no assignment 'rnn'" in gabarito("release", "rnn", cwd=root, expect=2).err
    assert (
        "no exercise yet"
        in gabarito("export", "questions", "--format", "moodle", "-o", "q.xml", cwd=root, expect=2).err
    )
    shutil.copytree(EXAMPLE / "exercises/k-means-step", root / "exercises/k-means-step")
    with Site(root) as site:
        ana = Identity("student", "ana")
        assert practice.chapter_quiz(site, ana) == ()
        assert [topic.id for topic in practice.topics(site, ana, "en")] == ["clustering"]


def test_it_can_still_set_a_built_in_exercise_or_lesson(gabarito, root):
    with (root / "course.toml").open("a") as settings:
        settings.write('[assignments.one]\nexercises = ["som-update"]\n[assignments.rnn]\n')
    gabarito("release", "one", cwd=root)
    assert "som-update" in (root / "handouts/ana/one/one.ipynb").read_text("utf-8")
    assert "gabarito release rnn" in gabarito("status", cwd=root).out


def test_preview_shows_each_variant_with_its_figure_key_and_mistakes(gabarito, tmp_path):
    gabarito("preview", "reading-gradient-norms", "--output", "page.html", "--variants", "2", "--lang", "pt")
    articles = etree.HTML((tmp_path / "page.html").read_text("utf-8")).findall(".//article")
    assert len({article.find(".//img").get("src") for article in articles}) == 2
    for seed, (question, answers) in enumerate(articles):
        given = Bank().draw("reading-gradient-norms", seed).given
        key = f"{10 ** (given.power / given.T):.3f}".replace(".", ",")
        assert key not in "".join(question.itertext())
        assert all(words in "".join(answers.itertext()) for words in (key, "uses-base-e", "O último ponto dá"))
    assert "base64" not in gabarito("show", "reading-gradient-norms").out
