"""The course total: a student's own marks with the arithmetic, and the instructor's table of the class."""

from collections.abc import Mapping

from markupsafe import Markup

from assignments.internal import Messages
from grader._marks import totals
from grader._marks.weighting import CategoryMean, CourseItem, CourseTotal
from quiz_app._pages import staff
from quiz_app._show import figures, heading, html, notice, table, tag
from quiz_app._visit import Phrases, Visit

_say = Phrases(Messages(__file__, "totals.messages.toml"))


def own_page(visit: Visit) -> None:
    own = totals.own_marks(visit.site, visit.who)
    heading(visit.say("menu-marks"))
    if not own.standing.categories:
        return notice(_say(visit, "no-total"))
    _arithmetic(visit, own.standing, own.titles)
    if own.others:
        heading(_say(visit, "others"), level=3)
        html(_items_table(visit, own.others, own.titles))


def class_view(visit: Visit, section: str | None) -> None:
    rows = totals.class_table(visit.site, visit.who, section)
    if not rows:
        return notice(_say(visit, "no-students"))
    roster = visit.site.course.roster
    items = [item.name for item in next(iter(rows.values())).items]
    columns = [staff.say(visit, "name"), staff.say(visit, "id"), _say(visit, "total"), _say(visit, "so-far"), *items]
    heading(_say(visit, "class"), _say(visit, "class-intro"), level=3)
    html(table(columns, [[roster[id_].name, id_, *_class_cells(visit, row)] for id_, row in rows.items()]))

    names = {id_: f"{roster[id_].name} ({id_})" for id_ in rows}
    heading(_say(visit, "one-student"), level=3)
    chosen = rows[staff.remembered_choice(visit, "student", names)]
    if chosen.reason:
        notice(chosen.reason, "warn")
    _arithmetic(visit, chosen, {})


def _class_cells(visit: Visit, standing: CourseTotal) -> list[object]:
    cells: list[object] = [
        tag("b", "—" if standing.total is None else visit.number(standing.total)),
        "—" if standing.so_far is None else visit.number(standing.so_far),
    ]
    for category in standing.categories:
        for item in category.items:
            text = _say(visit, item.state) if item.percent is None else _percent(visit, item.percent)
            if item.state == "missing":
                text = f"{text} ({_say(visit, 'missing')})"
            cells.append(tag("s", text) if item.name in category.dropped else text)
    return cells


def _arithmetic(visit: Visit, standing: CourseTotal, titles: Mapping[str, str]) -> None:
    if standing.so_far is None:
        notice(_say(visit, "nothing-yet"))
    else:
        final = standing.total is not None
        figures({_say(visit, "total" if final else "so-far"): visit.score(standing.so_far, 100)})
        terms = " + ".join(f"{visit.number(c.weight)} × {visit.number(c.mean)}" for c in standing.counted)
        weights = visit.number(sum(category.weight for category in standing.counted))
        _line(f"({terms}) ÷ {weights} = {visit.number(standing.so_far)}")
        html(tag("p", _say(visit, "final-intro" if final else "so-far-intro"), class_="gb-detail"))
    for category in standing.categories:
        _category(visit, category, titles)


def _category(visit: Visit, category: CategoryMean, titles: Mapping[str, str]) -> None:
    rule = _say(visit, "weight", weight=visit.number(category.weight))
    if drops := visit.site.course.settings.grades[category.name].drop_lowest:
        rule += " " + _say(visit, "drops", count=drops)
    heading(category.name, rule, level=3)
    html(_items_table(visit, category.items, titles, category.dropped))
    if len(category.percents) > 1:
        terms = " + ".join(map(visit.number, category.percents))
        _line(_say(visit, "mean", sum=f"({terms}) ÷ {len(category.percents)} = {_percent(visit, category.mean)}"))
    elif category.percents:
        _line(_say(visit, "mean", sum=_percent(visit, category.mean)))


def _items_table(
    visit: Visit, items: tuple[CourseItem, ...], titles: Mapping[str, str], dropped: tuple[str, ...] = ()
) -> Markup:
    rows = []
    for item in items:
        notes = [] if item.state == "marked" else [_say(visit, item.state)]
        if item.name in dropped:
            notes.append(_say(visit, "dropped"))
        mark = "—"
        if item.points is not None and item.percent is not None:
            mark = f"{visit.score(item.points, item.out_of)} =\N{NBSP}{_percent(visit, item.percent)}"
        rows.append((titles.get(item.name, item.name), mark, "\n".join(notes)))
    return tag("div", table([_say(visit, key) for key in ("item", "mark", "note")], rows), class_="gb-even")


def _percent(visit: Visit, value: float) -> str:
    return f"{visit.number(value)}%"


def _line(text: str) -> None:
    html(tag("p", text))
