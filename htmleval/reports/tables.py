"""Plain-text tables."""

from collections.abc import Collection, Iterable, Sequence

from htmleval.reports.escaping import one_line


def percent(share: float | None) -> str:
    """Never rounded to 0% or 100% unless it is exactly that."""
    if share is None:
        return "-"
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: Collection[int] = (0,)) -> str:
    """The columns numbered in `left` are aligned to the left, and the others to the right."""
    from rich.cells import cell_len  # a Chinese character takes two columns of a terminal

    head, *body = [[one_line(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(head, *body, strict=True)]

    def line(cells: Sequence[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        padded = [cell + gaps[index] if index in left else gaps[index] + cell for index, cell in enumerate(cells)]
        return "   ".join(padded).rstrip()

    return "\n".join(map(line, [head, ["-" * width for width in widths], *body]))
