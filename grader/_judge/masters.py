"""The templates of a plain nbgrader assignment, from its gradebook rows and its released notebooks."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from assignments.internal import InputError
from grader._judge.job import Master, Registered
from grader._judge.repair.reading import Notebook, Unreadable, read_notebook, table
from grader._judge.repair.template import IssuedCell, Template


def refuse_unsupported(masters: Iterable[Master]) -> None:
    for master in masters:
        metadata = template_of(master).metadata
        kernel = table(metadata.get("kernelspec"))
        name = str(kernel.get("name", "python3"))
        language = str(kernel.get("language") or table(metadata.get("language_info")).get("name") or name)
        if not language.lower().startswith(("python", "ipython")) or name.lower().startswith(("python2", "sage")):
            raise InputError(
                f"{master.name}.ipynb uses the kernel {name!r} ({language}), and Gabarito runs only Python 3. "
                "Grade this assignment with `nbgrader autograde`."
            )


def templates_of(masters: Iterable[Master]) -> list[Template]:
    """In the order in which nbgrader runs them."""
    return [template_of(master) for master in sorted(masters, key=lambda master: f"{master.name}.ipynb")]


def template_of(master: Master) -> Template:
    return _template(master.name, master.cells, master.released, tuple(master.kernelspec.items()))


@lru_cache(maxsize=64)
def _template(
    name: str, cells: tuple[Registered, ...], content: bytes, kernelspec: tuple[tuple[str, str], ...]
) -> Template:
    try:
        released = read_notebook(content, name)
    except Unreadable:
        released = Notebook(())
    tracked = {cell.id: _slot(cell) for cell in cells}
    slots = [
        replace(tracked.pop(cell.grade_id), shown=cell.source, cell_id=cell.id, raw=cell.raw)
        if cell.grade_id in tracked
        else IssuedCell(cell.kind, cell.source, cell.source, cell_id=cell.id)
        for cell in released.cells
    ]
    metadata = {**released.metadata, **({"kernelspec": dict(kernelspec)} if kernelspec else {})}
    # The gradebook is what counts. Where release/ lacks some of its cells, it alone gives the order.
    if tracked:
        return Template(name, tuple(map(_slot, cells)), metadata, complete=False)
    return Template(name, tuple(slots), metadata)


def _slot(cell: Registered) -> IssuedCell:
    return IssuedCell(
        kind=cell.cell_type,
        source=cell.source,
        shown=None,
        id=cell.id,
        answer=cell.solution,
        locked=cell.locked and not cell.solution,
        task=cell.task,
        points=cell.points,
        checksum=cell.checksum,
    )
