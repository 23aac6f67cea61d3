"""Figures for a page, as SVG that needs no other file."""

import base64
import io
from collections.abc import Callable
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure

STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "gd",
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.9,
}


class Picture(NamedTuple):
    caption: str
    source: str


def picture(caption: str, draw: Callable[[Any], object]) -> Picture:
    """A figure of what `draw` puts on the axis that it is given."""
    with mpl.rc_context(STYLE):
        figure = Figure((4.6, 3.2))
        draw(figure.add_axes((0.17, 0.17, 0.8, 0.74)))
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return Picture(
        caption, "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
    )
