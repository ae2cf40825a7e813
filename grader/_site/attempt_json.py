"""An attempt as the page's script receives it. `quiz_app/static/attempt/types.d.ts` describes the same shapes."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from assignments.internal.exercises import to_html
from grader._access.site import Site
from grader._quizzes.views import Attempt, Field, Question

Json = dict[str, object]


def attempt_json(site: Site, attempt: Attempt, questions: Sequence[Question]) -> Json:
    """Holds no key. Once the attempt has ended, it holds the student's answers but not the questions."""
    return {
        "id": attempt.id,
        "title": site.course.settings.quizzes[attempt.quiz].title or attempt.quiz,
        "number": attempt.number,
        "now": _milliseconds(site.now()),
        "startedAt": _milliseconds(attempt.started_at),
        "deadline": _milliseconds(attempt.deadline),
        "finishedAt": _milliseconds(attempt.finished_at),
        "submitted": attempt.submitted,
        "sealed": attempt.sealed,
        "held": attempt.held and attempt.counts,
        "hasResults": attempt.points is not None,
        "answered": attempt.answered,
        "questions": [] if attempt.finished_at else [_question_json(question) for question in questions],
        "answers": {key: answer for question in questions for key, answer in answers_json(question).items()},
    }


def answers_json(question: Question) -> dict[str, Json]:
    """What is stored for each of a question's fields."""
    return {
        _key(question, field): {
            "text": field.answer,
            "version": version,
            "readAs": _html(field.read_as),
            "problem": field.problem,
            "savedAt": _milliseconds(question.saved_at),
        }
        for field, version in zip(question.fields, question.versions, strict=True)
    }


def render_ahead(questions: Sequence[Question]) -> None:
    """Fills the cache for an attempt that is about to start."""
    for question in questions:
        _question_json(question)


def _question_json(question: Question) -> Json:
    return {
        "title": _html(question.title),
        "prompt": _html(question.prompt, inline=False),
        "fields": [
            {
                "key": _key(question, field),
                "control": field.control,
                "label": _html(field.label),
                "hint": _html(field.hint),
                "maxLength": field.max_length,
                "options": [{"id": option.id, "html": _html(option.text)} for option in field.options],
            }
            for field in question.fields
        ],
    }


def _key(question: Question, field: Field) -> str:
    return f"{question.number}/{field.name}"


@lru_cache(maxsize=32768)
def _html(markdown: str, inline: bool = True) -> str:
    """The cache holds a large class's texts, which every open page asks for again and again."""
    # Browsers leave no space around a function's name, so that `tanh x` would read as one word.
    return re.sub(r"<mi>(?=[a-z]{2,}</mi>)", '<mi class="gb-function">', to_html(markdown, inline))


def _milliseconds(moment: datetime | None) -> int | None:
    return round(1000 * moment.timestamp()) if moment else None
