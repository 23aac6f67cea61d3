"""Figures for a page, as SVG that needs no other file."""

import base64
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure

from gd import plots
from gd.checking.crosschecks.logistic import sample
from gd.checking.crosschecks.tutorial import points
from gd.methods.steps import search_intercept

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
    with mpl.rc_context(STYLE):
        figure = Figure((4.6, 3.2))
        draw(figure.add_axes((0.17, 0.17, 0.8, 0.74)))
        figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return Picture(
        caption, "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
    )


def of_suites(names: list[str]) -> Iterator[Picture]:
    if "tutorial" in names:
        x, y = points()
        best = search_intercept(x, y).intercept
        drawings: dict[str, Callable[..., None]] = {
            "The tutorial's ten points.": plots.points,
            "Residuals before the search.": plots.residuals,
            "Residuals after it.": partial(plots.residuals, intercept=best),
            "The sum of squares by intercept.": plots.sum_of_squares,
            "The descent of gd over the contours of the loss.": plots.descent,
            "The gradient is still above the threshold at pass 1000.": plots.gradient,
        }
        yield from (picture(text, partial(draw, x=x, y=y)) for text, draw in drawings.items())
    if "logistic" in names:
        frame = sample()
        draw = partial(plots.logistic_loss, x=frame.drop(columns="won"), y=frame["won"])
        yield picture("The loss of logistic, on synthetic data.", draw)
