"""Modules that are not always there: an extra's, and the user's own."""

import importlib.util
import sys
from pathlib import Path

from clankie.errors import ClankieError


def require(extra: str, *modules: str) -> None:
    """Fail with the install command unless these top-level modules can be imported."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise ClankieError(f"this needs {module}: pip install 'clankie[{extra}]'")


def import_from(*folders: Path) -> None:
    """Users' modules are also looked for here, after the installed ones."""
    for folder in map(str, folders):
        if folder not in sys.path:
            sys.path.append(folder)
