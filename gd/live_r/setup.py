"""Make live R work on this machine."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from gd.errors import InputError
from gd.live_r import install


def set_up_r(packages: Sequence[str], announce: Callable[[str], None]) -> Path:
    if find_spec("rpy2") is None:
        announce("Installing rpy2 into this Python.")
        install.install_rpy2()
    home, private = install.find_r(), install.private_folder()
    complete = home and install.has_packages(home, ["purrr", *packages])
    if home and complete and (home.is_relative_to(private) or not _failure()):
        return home
    home = install.install_r(packages, announce)
    if failure := _failure():
        raise InputError(f"R was installed, but {failure}. Delete {private} and try again.")
    return home


def _failure() -> str:
    from gd.live_r.session import RSession

    try:
        with RSession() as r:
            _ = r.platform
    except InputError as error:
        return str(error)
    return ""
