"""Writing to a terminal or a pipe."""

import json
import sys
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Text from a game, a mind or a file name, unable to steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def warn(problem: object) -> None:
    print(f"clankie: {printable(str(problem))}", file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value))


def print_rows(rows: dict[str, str]) -> None:
    for name, value in rows.items():
        print(f"{name:<12}{printable(value)}")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> None:
    """A cell folds in a narrow terminal, and is never cut."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for header in headers:
        table.add_column(Text(printable(header)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    if title:
        console.print(Text(printable(title), "bold"))
    console.print(table)
    console.print()
