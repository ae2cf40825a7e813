"""One diagnosis reaches the feedback page, the site's review and Gradescope."""

from lxml import html

from assignments._marking import mark
from grader._ci.gradescope import run as gradescope
from grader._feedback import feedback_page
from grader._judge.issued_notebook import issued_notebook_of
from grader._judge.job import Review
from grader._judge.submission import mark_submission
from grader._quizzes import asking


def test_a_general_mistake_and_an_error_on_the_example_are_told_everywhere(sandbox, class_):
    raising = "def shift(x):\n    raise ValueError(f'<b>no</b> [way](x) {x}')"
    job = class_.job(class_.solved(twice=f"doubled = -2 * {class_.n}", shift=raising))
    outcome = mark_submission(job, sandbox)
    assert outcome.mistakes == (("twice", "opposite-sign"),)

    (part,) = class_.variant("shift").parts
    error = f"ValueError: <b>no</b> [way](x) {part.examples[0][0]}"
    page = html.fromstring(feedback_page(job, outcome, Review()))
    exported = "\n".join(test["output"] for test in gradescope._marks(outcome, issued_notebook_of(job.personal), "en"))
    for text in (page.text_content(), exported):
        assert "The sign is reversed" in text and error in text
        assert not any(str(hidden) in text for (hidden,) in part.cases)
    questions = [details.text_content() for details in page.iterfind(".//details[@open]")]
    assert len(questions) == 2 and "Add one." in questions[1]

    variant, typed = class_.variant("twice"), {"doubled": str(-2 * class_.n)}
    review = asking.review(variant, asking.question(variant, typed, "pt"), mark(variant, typed, "pt"), "pt")
    assert review.fields[0].diagnosis.startswith("O sinal está trocado")


def test_a_common_error_is_explained_and_counted(sandbox, class_):
    job = class_.job(class_.solved(shift="def shift(x):\n    return [x][1]"))
    outcome = mark_submission(job, sandbox)
    assert outcome.mistakes == (("shift", "index-past-the-end"),)
    assert "An index goes past the end" in feedback_page(job, outcome, Review())
