"""A formula. SymPy is imported only when one is used, since that takes half a second."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from assignments._diagnosis.findings import Diagnosis, Finding
from assignments._display import Shown
from assignments._kinds.base import Kind, say

if TYPE_CHECKING:
    from assignments._variant import Asked, Variant


@dataclass(frozen=True)
class Symbolic(Kind):
    """A formula in these `symbols`. The author's functions return SymPy expressions in symbols of the same names."""

    name = "symbolic"
    effort = 2
    worked_out = True
    symbols: tuple[str, ...]

    def value(self, solved: Any) -> Any:
        import sympy

        formula = sympy.Integer(solved) if isinstance(solved, int) else solved
        if unknown := {symbol.name for symbol in formula.free_symbols} - set(self.symbols):
            raise ValueError(f"{formula} uses undeclared symbols: {sorted(unknown)}")
        return formula.xreplace({symbol: sympy.Symbol(symbol.name) for symbol in formula.free_symbols})

    def accept(self, answer: Any, key: Any, lang: str) -> Any:
        from assignments.answers._formulas import parse_formula

        if type(answer) not in (str, int, float):
            raise ValueError(say("not-a-formula", lang))
        return parse_formula(str(answer), self.symbols, lang)

    def credit(self, answer: Any, key: Any) -> float:
        from assignments.answers._formulas import same_formula

        return float(same_formula(answer, key))

    def diagnose(self, variant: Variant, part: Asked, answer: Any, followed: Sequence[Any]) -> Diagnosis:
        known = self.known_mistakes(part, answer)
        if known.explanations:
            return known
        multiples = {Finding("opposite-sign"): -part.key}
        for factor in (*sorted(part.key.free_symbols, key=str), 2):
            multiples[Finding("wrong-factor", (), "multiplied-by", (str(factor),))] = part.key * factor
            multiples[Finding("wrong-factor", (), "divided-by", (str(factor),))] = part.key / factor
        return Diagnosis(tuple((finding,) for finding, value in multiples.items() if self.credit(answer, value) == 1))

    def trivial(self, key: Any) -> bool:
        return not self.apart(self.value(0), key)

    def show(self, value: Any, lang: str) -> str:
        from assignments.answers._formulas import format_formula

        return format_formula(value, lang)

    def markdown(self, value: Any, lang: str) -> str:
        return f"${Shown(value).tex(lang)}$"

    def read_as(self, part: Asked, value: Any, lang: str) -> str:
        from assignments.answers._tex import formula_tex

        return f"${formula_tex(value, lang)}$"

    def instruction(self, key: Any, lang: str) -> str:
        return say("formula", lang, symbols=", ".join(f"`{symbol}`" for symbol in self.symbols))

    def tip(self, part: Asked, lang: str) -> str:
        return say("tip-text", lang)

    def checks(self, part: Asked, solution_code: str) -> Iterator[str]:
        yield f'formula("{part.name}")'

    def paper_instruction(self, part: Asked, lang: str) -> str:
        """Nobody needs telling how to type a formula with a pen."""
        return ""
