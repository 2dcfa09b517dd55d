"""Libraries that come with an extra."""

import importlib.util

from clankie.errors import ClankieError


def require(extra: str, *modules: str) -> None:
    """Fail with the install command unless these top-level modules can be imported."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise ClankieError(f"this needs {module}: pip install 'clankie[{extra}]'")
