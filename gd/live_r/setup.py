"""Make live R work on this machine."""

from collections.abc import Callable, Sequence
from pathlib import Path

from gd.errors import InputError
from gd.live_r import install
from gd.live_r.packages import add_packages, missing, parse_wanted

NEEDED = ("purrr", "knitr", "rmarkdown", "yaml")  # by the bundled suites, and to read lessons


def set_up_r(packages: Sequence[str], announce: Callable[[str], None]) -> Path:
    """The home of a usable R that has these packages; what is lacking is installed."""
    wanted = parse_wanted(packages)
    install.require("rpy2")
    home, private = install.find_r(), install.private_folder()
    if (
        home is None
        or missing(home, (name for name in NEEDED if name not in wanted.names))
        or (not home.is_relative_to(private) and _failure())
    ):
        home = install.install_r(announce=announce)
        if failure := _failure():
            raise InputError(f"R was installed, but {failure}. Delete {private} and try again.")
    add_packages(home, wanted, announce)
    return home


def _failure() -> str:
    """Why R does not start, or nothing if it does."""
    from gd.live_r.session import RSession

    try:
        with RSession() as r:
            _ = r.platform
    except InputError as error:
        return str(error)
    return ""
