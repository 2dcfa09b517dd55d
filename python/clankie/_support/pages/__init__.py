"""HTML pages that need no other file. They share one look, and all text in them is escaped."""

import base64
import functools
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import jinja2
from markupsafe import Markup

_PACKAGE = Path(__file__).parents[2]


def render(template: str, *, scripts: Iterable[str] = (), **values: object) -> Iterator[str]:
    """The page, piece by piece. `template` extends `_support/pages/base.html`.

    It and `scripts` are paths in the package. No other script may run in the page.
    """
    code = "".join((_PACKAGE / script).read_text("utf-8") for script in scripts)
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    page = _environment().get_template(template)
    return page.generate(values, script=Markup(code), script_hash=Markup(digest))


def duration(seconds: float) -> str:
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 else f"${amount:.4f}"


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PACKAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number="{:,}".format,
        dollars=dollars,
        duration=duration,
        png=lambda png: f"data:image/png;base64,{base64.b64encode(png).decode()}",
    )
    return environment
