"""QTI 1.2 as Canvas writes it: one quiz, with a question group for each exercise that picks one variant."""

import hashlib
import io
import math
import zipfile
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from lxml import etree

from assignments._export.groups import Format, Group, asked_parts, is_right, option_feedback, prompt
from assignments._export.markup import Element, add, decimal, html, say, xml
from assignments._kinds.base import LmsType
from assignments._pictures import replace_pictures
from assignments._variant import Asked, Variant

QTI_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
PACKAGE_NAMESPACE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
CANVAS_NAMESPACE = "http://canvas.instructure.com/xsd/cccv1p0"
SMALLEST = 9e-5  # Canvas keeps four decimals

AS_CHOICE = "numbers are asked as multiple choice: a Canvas question takes only one typed number"
SPLIT = "each part is a question of its own, drawn separately"
EQUAL_PARTS = "Canvas gives every part the same weight"
ALL_MISTAKES = "a wrong answer shows every mistake's feedback, as Canvas marks any listed answer right"
TICKING = "Canvas takes off as much for a wrong tick as a right one earns, so ticking everything may earn points"
RESCALED = "asks for the answer times a power of ten, since Canvas keeps only four decimals"
NO_RUBRIC = "the rubric is left out: Canvas has no place for it that students cannot see"


def _write(groups: Sequence[Group], title: str, lang: str) -> bytes:
    # Canvas overwrites what it has imported under the same identifier, so different content gets different ones.
    content = [title, lang, *(str(variant.stored()) for group in groups for variant in group.variants)]
    quiz = _identifier(*content)
    root = etree.Element(f"{{{QTI_NAMESPACE}}}questestinterop", nsmap={None: QTI_NAMESPACE})
    assessment = add(root, "assessment", ident=quiz, title=title)
    _metadata(assessment, cc_maxattempts=1)
    sections = add(assessment, "section", ident="root_section")
    for group in groups:
        for questions in zip(*map(_questions, group.variants), strict=True):
            _group(sections, quiz, list(zip(group.variants, questions, strict=True)), lang)
    everything = [part for group in groups for part in asked_parts(group.variants[0], QTI)]
    pictures = _take_out_pictures(root)
    files = {
        "imsmanifest.xml": xml(_manifest(quiz, list(pictures))),
        f"{quiz}/{quiz}.xml": xml(root),
        f"{quiz}/assessment_meta.xml": xml(_settings(quiz, title, _points(everything))),
        **pictures,
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _take_out_pictures(root: Element) -> dict[str, bytes]:
    """Canvas imports them as files of the course, and points each address in the questions at its file."""
    files: dict[str, bytes] = {}
    for text in root.iter(f"{{{QTI_NAMESPACE}}}mattext"):
        text.text, found = replace_pictures(text.text, lambda each: f"%24IMS-CC-FILEBASE%24/pictures/{each.name}")
        files |= {f"pictures/{name}": picture.content for name, picture in found.items()}
    return files


def _questions(variant: Variant) -> list[list[Asked]]:
    """The parts in each of the variant's Canvas questions. Only parts with one option to pick can share one."""
    parts = asked_parts(variant, QTI)
    return [parts] if all(part.form.lms_type == "pick-one" for part in parts) else [[part] for part in parts]


def _group(sections: Element, quiz: str, questions: Sequence[tuple[Variant, list[Asked]]], lang: str) -> None:
    first, parts = questions[0]
    title = f"{first.id} {parts[0].name}" if len(_questions(first)) > 1 else first.id
    section = add(sections, "section", ident=_identifier(quiz, title), title=title)
    selection = add(add(section, "selection_ordering"), "selection")
    add(selection, "selection_number", 1)
    add(add(selection, "selection_extension"), "points_per_item", _points(parts))
    for number, (variant, parts) in enumerate(questions):
        # Students may see an item's title, and an exercise's id can hint at its answer.
        item = add(section, "item", ident=_identifier(quiz, title, str(number)), title=variant.text("title", lang))
        _item(item, variant, parts, lang)


def _points(parts: Sequence[Asked]) -> Decimal:
    return decimal(sum(part.points for part in parts))


def _identifier(*labels: str) -> str:
    return "i" + hashlib.sha256("\0".join(labels).encode()).hexdigest()[:32]


def _manifest(quiz: str, pictures: Sequence[str]) -> Element:
    root = etree.Element(f"{{{PACKAGE_NAMESPACE}}}manifest", identifier=f"{quiz}m", nsmap={None: PACKAGE_NAMESPACE})
    metadata = add(root, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(root, "organizations")
    resources, settings = add(root, "resources"), f"{quiz}/assessment_meta.xml"
    questions = add(resources, "resource", identifier=quiz, type="imsqti_xmlv1p2")
    add(questions, "file", href=f"{quiz}/{quiz}.xml")
    add(questions, "dependency", identifierref=f"{quiz}s")
    kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    add(add(resources, "resource", identifier=f"{quiz}s", type=kind, href=settings), "file", href=settings)
    for name in pictures:
        add(add(resources, "resource", identifier=_identifier(name), type="webcontent", href=name), "file", href=name)
    return root


def _settings(quiz: str, title: str, points: Decimal) -> Element:
    """Unpublished, and with the keys hidden, until the instructor decides otherwise."""
    root = etree.Element(f"{{{CANVAS_NAMESPACE}}}quiz", identifier=quiz, nsmap={None: CANVAS_NAMESPACE})
    add(root, "title", title)
    add(root, "shuffle_answers", "false")
    add(root, "hide_results", "always")
    add(root, "quiz_type", "assignment")
    add(root, "points_possible", points)
    add(root, "allowed_attempts", 1)
    add(root, "available", "false")
    return root


def _item(item: Element, variant: Variant, parts: Sequence[Asked], lang: str) -> None:
    kind, write = ("multiple_dropdowns", _dropdowns) if len(parts) > 1 else _QUESTIONS[parts[0].form.lms_type]
    _metadata(add(item, "itemmetadata"), question_type=f"{kind}_question", points_possible=_points(parts))
    presentation, rules = add(item, "presentation"), add(item, "resprocessing")
    add(add(rules, "outcomes"), "decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    _feedback(rules, "general_fb", variant.text("solution", lang))
    write(presentation, rules, variant, parts, lang)


def _essay(presentation: Element, rules: Element, variant: Variant, parts: Sequence[Asked], lang: str) -> None:
    _material(presentation, prompt(variant, lang, parts[0]))
    _text_box(presentation)
    add(_condition(rules, "No"), "other")


def _number(presentation: Element, rules: Element, variant: Variant, parts: Sequence[Asked], lang: str) -> None:
    (part,) = parts
    power = _power_of_ten(part)
    _material(presentation, prompt(variant, lang, part) + (html(say("rescaled", lang, power=power)) if power else ""))
    _text_box(presentation, fibtype="Decimal")
    key, margin = (decimal(float(x)).scaleb(power) for x in (part.key, part.kind.tolerance(part.key)))
    condition = _condition(rules, "No")
    either = add(condition, "or")
    add(either, "varequal", f"{key:f}", respident="response1")
    between = add(either, "and")
    add(between, "vargte", f"{key - margin:f}", respident="response1")
    add(between, "varlte", f"{key + margin:f}", respident="response1")
    _give_full_marks(condition)
    _all_mistakes(rules, variant, part, lang)


def _all_mistakes(rules: Element, variant: Variant, part: Asked, lang: str) -> None:
    mistakes = [
        f"{say('if-you-got', lang, value=part.kind.markdown(value, lang))} {variant.text(f'mistake {name}', lang)}"
        for name, value in part.mistakes.items()
    ]
    _feedback(rules, "general_incorrect_fb", "\n\n".join(mistakes))


def _power_of_ten(part: Asked) -> int:
    """The power of ten that brings the last digit asked for to the second decimal, where it lies past the fourth."""
    tolerance = float(part.kind.tolerance(part.key))
    return 0 if part.kind.exact or tolerance >= SMALLEST else round(math.log10(0.01 / tolerance))


def _options(presentation: Element, rules: Element, variant: Variant, part: Asked, how_many: str, lang: str) -> None:
    _material(presentation, prompt(variant, lang, part))
    choices = add(add(presentation, "response_lid", ident="response1", rcardinality=how_many), "render_choice")
    for ident, option in enumerate(part.options, 101):
        _material(add(choices, "response_label", ident=str(ident)), html(variant.option_text(part, option, lang)))
        _feedback(rules, f"{ident}_fb", option_feedback(variant, part, option, lang), ("response1", ident))


def _choice(presentation: Element, rules: Element, variant: Variant, parts: Sequence[Asked], lang: str) -> None:
    (part,) = parts
    _options(presentation, rules, variant, part, "Single", lang)
    condition = _condition(rules, "No")
    add(condition, "varequal", 101 + _right_position(part), respident="response1")
    _give_full_marks(condition)


def _several(presentation: Element, rules: Element, variant: Variant, parts: Sequence[Asked], lang: str) -> None:
    (part,) = parts
    _options(presentation, rules, variant, part, "Multiple", lang)
    condition = _condition(rules, "No")
    every = add(condition, "and")
    for ident, option in enumerate(part.options, 101):
        add(every if is_right(part, option) else add(every, "not"), "varequal", ident, respident="response1")
    _give_full_marks(condition)


def _short_text(presentation: Element, rules: Element, variant: Variant, parts: Sequence[Asked], lang: str) -> None:
    (part,) = parts
    _material(presentation, prompt(variant, lang, part))
    _text_box(presentation)
    condition = _condition(rules, "No")
    for spelling in part.kind.spellings(part.key):  # Canvas takes any one of them
        add(condition, "varequal", spelling, respident="response1")
    _give_full_marks(condition)
    _all_mistakes(rules, variant, part, lang)


def _dropdowns(presentation: Element, rules: Element, variant: Variant, parts: Sequence[Asked], lang: str) -> None:
    """A drop-down list cannot show formulas, so it holds the letters of options that the text sets out."""
    text = [prompt(variant, lang)]
    for number, part in enumerate(parts, 1):
        text.append(html(f"{variant.label(part, lang)} \\[part{number}\\]"))
        text += [html(f"({option.letter}) {variant.option_text(part, option, lang)}") for option in part.options]
    _material(presentation, "\n".join(text))
    for number, part in enumerate(parts, 1):
        response = add(presentation, "response_lid", ident=f"response_part{number}")
        add(add(response, "material"), "mattext", f"part{number}")
        choices = add(response, "render_choice")
        for ident, option in enumerate(part.options, 100 * number + 1):
            _material(add(choices, "response_label", ident=str(ident)), option.letter, "text/plain")
            _feedback(
                rules, f"{ident}_fb", option_feedback(variant, part, option, lang), (f"response_part{number}", ident)
            )
    for number, part in enumerate(parts, 1):
        condition = _condition(rules, "Yes")
        add(condition, "varequal", 100 * number + 1 + _right_position(part), respident=f"response_part{number}")
        add(condition.getparent(), "setvar", f"{100 / len(parts):.2f}", varname="SCORE", action="Add")


_QUESTIONS: dict[LmsType | None, tuple[str, Callable[[Element, Element, Variant, Sequence[Asked], str], None]]] = {
    "essay": ("essay", _essay),
    "pick-one": ("multiple_choice", _choice),
    "pick-several": ("multiple_answers", _several),
    "short-text": ("short_answer", _short_text),
    "numbers": ("numerical", _number),
}


def _right_position(part: Asked) -> int:
    return next(place for place, option in enumerate(part.options) if is_right(part, option))


def _metadata(parent: Element, **fields: object) -> None:
    metadata = add(parent, "qtimetadata")
    for label, entry in fields.items():
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)


def _material(parent: Element, content: str, kind: str = "text/html") -> None:
    add(add(parent, "material"), "mattext", content, texttype=kind)


def _text_box(presentation: Element, **attributes: str) -> None:
    response = add(presentation, "response_str", ident="response1", rcardinality="Single")
    add(add(response, "render_fib", **attributes), "response_label", ident="answer1")


def _condition(rules: Element, go_on: str) -> Element:
    return add(add(rules, "respcondition", **{"continue": go_on}), "conditionvar")


def _give_full_marks(condition: Element) -> None:
    add(condition.getparent(), "setvar", 100, action="Set", varname="SCORE")


def _feedback(rules: Element, ident: str, markdown: str, chosen: tuple[str, int] | None = None) -> None:
    """Shown when the response `chosen[0]` is the option `chosen[1]`, or else whenever the rules get this far."""
    if not markdown:
        return
    condition = _condition(rules, "Yes")
    if chosen:
        add(condition, "varequal", chosen[1], respident=chosen[0])
    else:
        add(condition, "other")
    add(condition.getparent(), "displayfeedback", feedbacktype="Response", linkrefid=ident)
    _material(add(add(rules.getparent(), "itemfeedback", ident=ident), "flow_mat"), html(markdown))


def _takes(variant: Variant, part: Asked, lms_type: LmsType) -> bool:
    """Parts that build on each other must share their numbers, and so a question."""
    if lms_type != "numbers":
        return True
    return part.key.ndim == 0 and not any(each.definition.follow for each in variant.parts)


def _losses(variant: Variant) -> Iterator[str]:
    parts = asked_parts(variant, QTI)
    if len(_questions(variant)) > 1:
        yield SPLIT
    elif len({part.points for part in parts}) > 1:
        yield EQUAL_PARTS
    for part in parts:
        if part.kind.by_hand:
            yield NO_RUBRIC
        elif part.kind.lms_type == "pick-several":
            yield TICKING
        elif part.kind.lms_type == "short-text" and part.mistakes:
            yield ALL_MISTAKES
        elif part.kind.lms_type == "numbers" and part.options:
            yield AS_CHOICE
        elif part.kind.lms_type == "numbers":
            if part.mistakes:
                yield ALL_MISTAKES
            if _power_of_ten(part):
                yield RESCALED


QTI = Format(takes=_takes, shuffles=False, losses=_losses, write=_write)
