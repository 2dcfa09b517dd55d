"""Writing to a terminal or a pipe."""

import json
import sys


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
