"""HTML pages."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gd.text import printable

MARK = " · gd-parity</title>"


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("gd.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(value),
    )


def page(template: str, **context: Any) -> str:
    """Render one of templates/; every value in it is escaped."""
    return _templates().get_template(f"{template}.html").render(context)
