"""Plain-text tables."""

import io
from collections.abc import Collection, Iterable, Sequence

from htmleval.reports.escaping import one_line


def percent(share: float | None) -> str:
    """Never rounded to 0% or 100% unless it is exactly that."""
    if share is None:
        return "-"
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: Collection[int] = (0,)) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    underlined = box.Box("    \n    \n -  \n    \n    \n    \n    \n    \n", ascii=True)
    grid = Table(box=underlined, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        grid.add_column(Text(one_line(heading)), justify="left" if index in left else "right")
    for row in rows:
        grid.add_row(*(Text(one_line(cell)) for cell in row))  # as Text, so that [brackets] are not markup
    written = io.StringIO()
    Console(file=written, width=1000, color_system=None).print(grid)
    return "\n".join(line.rstrip() for line in written.getvalue().splitlines())
