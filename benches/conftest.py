"""Gathers the figures that have a target, and prints them as one table after the run."""

import pytest

FIGURES = pytest.StashKey[list]()


@pytest.fixture
def figure(request):
    """`figure(name, value, unit, at_least=… or at_most=…)` notes a row, and says if it passes."""

    def note(name, value, unit, *, at_least=None, at_most=None):
        passes = value >= at_least if at_most is None else value <= at_most
        needed = f"at least {at_least}" if at_most is None else f"at most {at_most}"
        measured = f"{value:.3g}{unit}{'' if passes else ' (missed)'}"
        request.config.stash.setdefault(FIGURES, []).append((name, measured, f"{needed}{unit}"))
        return passes

    return note


def pytest_terminal_summary(terminalreporter, config):
    if rows := config.stash.get(FIGURES, None):
        terminalreporter.section("figures")
        for row in [("Measure", "Measured", "Target"), ("---",) * 3, *rows]:
            terminalreporter.write_line(f"| {' | '.join(row)} |")
