"""The words for the mistakes that the judge recorded."""

from assignments.internal.exercises import Diagnosis, Variant, diagnosis_text
from grader._judge.job import Score


def recorded_diagnosis(variant: Variant, score: Score, lang: str) -> str:
    """Markdown. A result from before diagnoses were stored has only the names of its mistakes."""
    parts = [part for part in score.details.get("parts", ()) if "diagnosis" in part]
    diagnoses = [Diagnosis.restore(part["diagnosis"]) for part in parts] or map(Diagnosis.either, score.mistakes)
    return diagnosis_text(variant, diagnoses, lang, [part["name"] for part in parts])
