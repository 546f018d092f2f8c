"""Which column a cell is in, for HTML tables and for those made of ARIA roles."""

from collections.abc import Iterator

from htmleval.artifact.html.accessibility import Accessibility
from htmleval.artifact.html.tree import Element, Tree
from htmleval.artifact.html.visibility import shown_lineage

_TABLES = ("table", "grid", "treegrid")
_CELLS = ("cell", "gridcell", "rowheader", "columnheader")
_WIDEST_SPAN = 1000  # as in HTML


def column_headers(tree: Tree) -> dict[Element, list[Element]]:
    """Each cell, with the column headers over it. Ask through `tree.derived`."""
    accessibility = tree.derived(Accessibility)

    def grouped(roles: tuple[str, ...], owners: tuple[str, ...]) -> dict[Element | None, list[Element]]:
        groups: dict[Element | None, list[Element]] = {}
        for element in accessibility.with_role(roles):
            around = (near for near in shown_lineage(tree, element)[1:] if accessibility.role(near) in owners)
            groups.setdefault(next(around, None), []).append(element)
        return groups

    cells_of = grouped(_CELLS, ("row",))
    found: dict[Element, list[Element]] = {}
    for rows in grouped(("row",), _TABLES).values():
        headers: dict[int, list[Element]] = {}
        for cell, columns in _placed([cells_of.get(row, []) for row in rows]):
            if accessibility.role(cell) == "columnheader":
                for column in columns:
                    headers.setdefault(column, []).append(cell)
            else:
                found[cell] = [header for column in columns for header in headers.get(column, ())]
    return found


def _placed(rows: list[list[Element]]) -> Iterator[tuple[Element, range]]:
    """Each cell with the columns that it spans. A cell that spans rows pushes those below it aside."""
    taken_until: dict[int, int] = {}  # by column, the first row in which it is free again
    for row, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while taken_until.get(column, 0) > row:
                column += 1
            columns = range(column, column + _span(cell, "colspan"))
            taken_until |= dict.fromkeys(columns, row + _span(cell, "rowspan"))
            yield cell, columns
            column = columns.stop


def _span(cell: Element, attribute: str) -> int:
    written = (cell.attr(attribute) or cell.attr(f"aria-{attribute}") or "").strip()[:9]
    return min(max(int(written), 1), _WIDEST_SPAN) if written.isdecimal() else 1
