"""Whether something that the student wrote may hold the answer to a question that lost points.

An answer that was given and is wrong stands, unless the right one is somewhere else. An answer that was left open is
in doubt unless what stands near it cannot be an answer.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader._course.contents import is_hidden
from grader._judge.accounting.additions import ANSWER_IN_NAME, LINK, Addition
from grader._judge.accounting.numbers import Computed, are_close, is_distinctive, shown_text, stands_in
from grader._judge.accounting.questions import Question
from grader._judge.accounting.statements import Statement, names_set, statements
from grader._judge.accounting.trials import not_run
from grader._judge.accounting.written import IN_TEXT_ELSEWHERE, wordiness

_ARCHIVES = {".zip", ".tar", ".gz", ".tgz", ".7z", ".rar"}
_NUMBER_OR_FORMULA = re.compile(r"[\d=$]")
_CODE = re.compile(r"\b(def|lambda|return)\b")


@dataclass(frozen=True)
class Loss:
    """A question that earned less than its points."""

    question: Question
    missed: frozenset[str]  # the names that were not right
    unfilled: frozenset[str]  # those of them that had no value of the kind that was asked for
    left_open: bool  # a name is unfilled, or nothing was written where the answer was asked for


def may_answer_in_file(addition: Addition, loss: Loss, code: str) -> bool:
    """`code` is all that the notebook runs."""
    path = PurePosixPath(addition.file)
    defined = names_set(statements(addition.text))
    if defined & loss.unfilled or path.suffix.lower() in _ARCHIVES:
        return True
    if is_hidden(addition.file):  # most are an editor's settings or old copies
        return loss.left_open and bool(ANSWER_IN_NAME.search(path.name))
    file_or_folder = "|".join(map(re.escape, path.parts))
    opened = re.search(rf"^[^#\n]*['\"/]({file_or_folder})['\"/]", code, re.MULTILINE)
    imported = path.suffix == ".py" and re.search(rf"^ *(from|import) .*\b{re.escape(path.stem)}\b", code, re.MULTILINE)
    if opened or imported or _is_a_passing_remark(addition, loss):
        return False
    if loss.question.written:
        return addition.opaque or path.suffix != ".py" or wordiness(addition.text) >= IN_TEXT_ELSEWHERE
    if addition.opaque and path.suffix.lower() in (".ipynb", ".py"):
        return True
    return loss.left_open or bool(defined & loss.missed) or _has_key(addition.text, loss, loss.missed, False)


def _is_a_passing_remark(file: Addition, loss: Loss) -> bool:
    """A few words such as "thanks" are no paragraph, number or program. They could be a chosen option."""
    question, text = loss.question, file.text
    if file.opaque or ANSWER_IN_NAME.search(file.file) or wordiness(text, in_code=False) >= IN_TEXT_ELSEWHERE:
        return False
    if any(pattern.search(text) for pattern in (LINK, _NUMBER_OR_FORMULA, _CODE)):
        return False
    return question.written or loss.missed <= question.numbers.keys() | question.functions.keys()


def may_answer_in_cell(addition: Addition, loss: Loss, ran: bool, used: frozenset[str]) -> bool:
    """`used` are the names that the student's answers read."""
    question = loss.question
    if question.written:
        return False  # whatever may answer it has been copied to the answer cell
    nearby = question in addition.near
    text = _without_other_answers(addition, question)
    if _has_key(addition.prose, loss, loss.missed, nearby) or _has_key(text, loss, loss.unfilled, nearby):
        return True
    if names_set(statements(not_run(addition, ran))) & loss.unfilled:
        return True
    code = statements(addition.cell.source) if addition.cell and addition.is_code else ()
    unused = [each for each in code if each.sets and not each.placeholder and not each.sets & (used | question.names)]
    if any(_is_misnamed_function(statement, loss, nearby) for statement in unused):
        return True
    if not nearby or not loss.left_open:
        return False
    only_functions = bool(loss.unfilled) and loss.unfilled <= question.functions.keys()
    telltale = _CODE if only_functions else _NUMBER_OR_FORMULA
    if addition.opaque or (not addition.is_code and telltale.search(addition.text)):
        return True
    if loss.unfilled and loss.unfilled <= question.numbers.keys() | question.functions.keys():
        return False  # the numbers and functions have been looked for
    # There is no key to look for, as with a chosen option or a plain nbgrader test, so any attempt may be the answer.
    attempted = names_set(code) & loss.unfilled or any(_assigns(each) for each in unused)
    return bool(addition.prose or attempted)


def _without_other_answers(addition: Addition, question: Question) -> str:
    """A value that is given to another question answers that one, even if it equals this one's key."""
    slot = addition.slot
    if slot is None or not slot.answer or slot in question.answers:
        return addition.text
    return "\n".join(line for line in addition.text.splitlines() if line.partition("=")[0].strip() not in slot.names)


def may_have_computed(addition: Addition, loss: Loss, computed: Computed | None) -> bool:
    """Whether the cell worked out a number that was left unfilled, now or in the student's own kernel."""
    if addition.text.startswith(("!", "%pip", "%conda")) and "\n" not in addition.text:
        return False  # the numbers in an installer's output mean nothing
    nearby = loss.question in addition.near
    saved = "\n".join(shown_text(addition.cell.raw.get("outputs"))) if addition.cell else ""
    if _has_key(f"{saved}\n{computed.outputs if computed else ''}", loss, loss.unfilled, nearby):
        return True
    values = computed.values.values() if computed else ()
    return any(are_close(value, key) for key in _keys(loss, loss.unfilled, nearby) for value in values)


def _has_key(text: str, loss: Loss, names: frozenset[str], nearby: bool) -> bool:
    named = [key for name, key in loss.question.numbers.items() if name in names and name in text]
    return any(stands_in(text, key) for key in (*named, *_keys(loss, names, nearby)))


def _keys(loss: Loss, names: frozenset[str], nearby: bool) -> Sequence[tuple[float, ...]]:
    """A small whole number says something only beside a question that has no other answer."""
    keys = loss.question.numbers
    return [
        keys[name] for name in names & keys.keys() if is_distinctive(keys[name]) or (nearby and name in loss.unfilled)
    ]


def _is_misnamed_function(statement: Statement, loss: Loss, nearby: bool) -> bool:
    if statement.parameters is None:
        return False
    spelling = "".join(statement.sets).lower().replace("_", "")
    for name, parameters in loss.question.functions.items():
        similar_name = name.lower().replace("_", "") in spelling
        same_long_signature = statement.parameters == parameters > 2
        stands_in_for_it = nearby and name in loss.unfilled and statement.parameters >= min(parameters, 3)
        if name in loss.missed and (similar_name or same_long_signature or stands_in_for_it):
            return True
    return False


def _assigns(statement: Statement) -> bool:
    return not statement.text.startswith(("import ", "from "))
