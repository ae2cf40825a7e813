"""A variant written out for its instructor: the question, the key, the mistakes and the worked solution."""

from typing import Any

from assignments._variant import Asked, Variant


def sheet(variant: Variant, lang: str) -> dict[str, Any]:
    return {
        "id": variant.id,
        "kind": variant.exercise.kind,
        "language": variant.exercise.language(lang),
        **{section: variant.text(section, lang) for section in ("title", "prompt", "hint", "solution", "rubric")},
        "given": variant.stored()["given"],
        "parts": [_part(variant, part, lang) for part in variant.parts],
        "code": variant.solution_code,
    }


def sheet_text(data: dict[str, Any]) -> str:
    blocks = [f"# {data['title']}", data["prompt"]]
    for part in data["parts"]:
        blocks.append(f"{part['name']} ({part['points']:g} pt) {part['label']}".strip())
        blocks.append("\n".join(f"  ({letter}) {text}" for letter, text in part["options"].items()))
    keys = "\n".join(f"{part['name']} = {part['key']}" for part in data["parts"] if part["key"] is not None)
    mistakes = "\n".join(
        f"- {slip['name']}{'' if slip['answer'] is None else ' -> ' + slip['answer']}: {slip['feedback']}"
        for part in data["parts"]
        for slip in part["mistakes"]
    )
    answers = {"Key": f"{keys}\n\n{data['code']}", "Worked solution": data["solution"], "Rubric": data["rubric"]}
    blocks += [
        f"## {name}\n\n{text.strip()}" for name, text in {**answers, "Mistakes": mistakes}.items() if text.strip()
    ]
    return "\n\n".join(filter(None, blocks))


def _part(variant: Variant, part: Asked, lang: str) -> dict[str, Any]:
    def typed(value: Any) -> str | None:
        return None if value is None else part.typed(value, lang) or None

    return {
        "name": part.name,
        "kind": part.kind.name,
        "points": part.points,
        "label": variant.label(part, lang),
        "options": {option.letter: variant.option_text(part, option, lang) for option in part.options},
        "key": typed(part.key),
        "mistakes": [
            {"name": name, "answer": typed(value), "feedback": variant.text(f"mistake {name}", lang)}
            for name, value in part.mistakes.items()
        ],
    }
