"""Puts a diagnosis into words. The feedback page, the site and Gradescope all call `diagnosis_text`."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from assignments._diagnosis.findings import Diagnosis, Finding
from assignments._messages import Messages
from assignments._variant import Variant

say = Messages(__file__)


def diagnosis_text(variant: Variant, diagnoses: Iterable[Diagnosis], lang: str, parts: Iterable[str] = ()) -> str:
    """Markdown for some parts of one exercise. A mistake made in several of them is told once.

    Given the names of the `parts` that the diagnoses are of, each paragraph says which it concerns.
    """
    concerned: dict[str, list[str]] = {}
    for diagnosis, part in zip_longest(diagnoses, parts):
        for text in filter(None, _paragraphs(variant, diagnosis, lang)):
            names = concerned.setdefault(text, [])
            if part and len(variant.parts) > 1:
                names.append(part)
    return "\n\n".join(
        say("about", lang, outputs=_listed(names), text=text) if names else text for text, names in concerned.items()
    )


def _paragraphs(variant: Variant, diagnosis: Diagnosis, lang: str) -> Iterator[str]:
    explanations = diagnosis.explanations
    certain = [finding for finding in (explanations or [()])[0] if all(finding in each for each in explanations)]
    yield from (_mistake(variant, finding, lang) for finding in certain)
    if len(explanations) > 1:
        rivals = [[_mistake(variant, one, lang) for one in each if one not in certain] for each in explanations]
        yield "\n".join([say("either", lang), "", *("- " + " ".join(" ".join(each).split()) for each in rivals)])
    if explanations and not diagnosis.complete:
        yield say("something-else", lang)
    yield " ".join(_filled(place.name, place, lang) for place in diagnosis.places)
    if diagnosis.error:  # indented, so that the student's text stays text
        yield "\n".join([say("raised-on-example", lang), "", *(f"    {line}" for line in diagnosis.error.splitlines())])


def _mistake(variant: Variant, finding: Finding, lang: str) -> str:
    text = variant.text(f"mistake {finding.name}", lang)
    if finding.detail:
        text = say("two-sentences", lang, first=text, second=_filled(finding.detail, finding, lang))
    return say("about", lang, outputs=_listed(finding.outputs), text=text) if finding.outputs else text


def _filled(key: str, finding: Finding, lang: str) -> str:
    return say.template(key, lang).format(*finding.values, outputs=_listed(finding.outputs))


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
