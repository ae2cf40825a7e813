"""The words for the mistakes that the judge recorded."""

from assignments.internal.exercises import Diagnosis, Variant, diagnosis_text
from grader._judge.job import Score


def recorded_diagnosis(variant: Variant, score: Score, lang: str) -> str:
    """Markdown. A result from before diagnoses were stored has only the names of its mistakes."""
    stored = [Diagnosis.restore(part["diagnosis"]) for part in score.details.get("parts", ()) if "diagnosis" in part]
    return diagnosis_text(variant, stored or map(Diagnosis.either, score.mistakes), lang)
