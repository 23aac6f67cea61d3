"""Find an R that rpy2 can drive, or install a private one from conda-forge."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from gd.errors import InputError

if TYPE_CHECKING:
    from rattler import RepoDataRecord

OLDEST = (4, 5)  # rpy2 3.6.9 calls R_getVar, which older Rs lack
# With icu 78, R needs a newer libstdc++ than the one that numpy loads on Debian 12.
PINS: tuple[str, ...] = ("r-base 4.5.2.*", "r-purrr 1.2.2.*", "icu 75.1.*", "r-tidyverse 2.0.*")
PINS += ("r-knitr", "r-rmarkdown", "r-yaml")
# What only R needs, by module; it is left out of a student's install.
ON_DEMAND = {
    "rpy2": ("rpy2==3.6.9", "rpy2-rinterface==3.6.7", "rpy2-robjects==3.6.6"),
    "rattler": ("py-rattler==0.30.0",),
}
RECEIPT = "gd-parity-packages.txt"  # written last, so half an install never counts as one


def private_folder() -> Path:
    """Where the private R is, or will be."""
    if chosen := os.environ.get("GD_PARITY_R_DIR"):
        return Path(chosen).resolve()
    folder = platformdirs.user_cache_path("gd-parity") / "r-4.5"
    if " " in str(folder) and sys.platform != "win32":  # R cannot start from such a path
        return Path(f"/var/tmp/gd-parity-r-{os.getuid()}")
    return folder


def _is_ours(folder: Path) -> bool:
    return sys.platform == "win32" or folder.lstat().st_uid in (os.getuid(), 0)


def candidates() -> list[Path]:
    """Every R home in sight, in order of preference: the private R, R_HOME, the one on PATH."""
    folder = private_folder()
    homes = [folder / "lib" / "R"] if (folder / RECEIPT).exists() and _is_ours(folder) else []
    if os.environ.get("R_HOME"):
        homes.append(Path(os.environ["R_HOME"]))
    if program := shutil.which("R"):
        answer = subprocess.run([program, "RHOME"], capture_output=True, text=True)
        homes += map(Path, answer.stdout.splitlines()[-1:])
    return list(dict.fromkeys(homes))


def flaw(home: Path) -> str | None:
    """Why rpy2 cannot drive this R, if it cannot."""
    description = home / "library" / "base" / "DESCRIPTION"
    found = description.exists() and re.search(r"Version: (\d+)\.(\d+)", description.read_text())
    if not found:
        return "it is not an R installation"
    if (int(found[1]), int(found[2])) < OLDEST:
        return f"R {found[1]}.{found[2]} is too old for rpy2, which needs {OLDEST[0]}.{OLDEST[1]}"
    if not any(home.glob("lib/libR.*")) and not any(home.glob("bin/**/R.dll")):
        return "it was built without a shared library"
    return None


def find_r() -> Path | None:
    """The home of the first R that rpy2 can drive."""
    return next((home for home in candidates() if flaw(home) is None), None)


def why_no_r() -> str | None:
    """What keeps live R from running here, if anything does."""
    if find_r() is None:
        return "no usable R was found; run `gd-parity setup-r`"
    if find_spec("rpy2") is None:
        return "rpy2 is not installed; run `gd-parity setup-r`"
    return None


def is_on_conda_forge(package: str) -> bool:
    """Whether conda-forge has this package, built for the private R, and can be reached."""
    import asyncio

    require("rattler")
    try:
        asyncio.run(_solve([f"r-{package.lower()}"]))
    except Exception:  # rattler's errors share no base class
        return False
    return True


async def _solve(extras: Iterable[str]) -> "list[RepoDataRecord]":
    import rattler

    system = rattler.VirtualPackage.detect()
    return await rattler.solve(["conda-forge"], [*PINS, *extras], virtual_packages=system)


def install_r(packages: Sequence[str] = (), announce: Callable[[str], None] = print) -> Path:
    """Install or complete the private R; downloads are cached, so a second try resumes."""
    import asyncio

    folder = private_folder()
    if " " in str(folder):
        raise InputError(
            f"R cannot start from {folder}: set GD_PARITY_R_DIR to a path without spaces."
        )
    receipt, unfinished = folder / RECEIPT, folder / f"{RECEIPT}.unfinished"
    folder.mkdir(parents=True, exist_ok=True, mode=0o755)
    marks = [mark for mark in (receipt, unfinished) if mark.exists()]
    if not _is_ours(folder) or (not marks and any(folder.iterdir())):
        raise InputError(f"{folder} holds other files: set GD_PARITY_R_DIR to an empty folder.")
    require("rattler")
    import rattler

    names = ", ".join(packages)
    announce(f"Installing {names or 'R (about 2 GB)'} from conda-forge, in {folder}.")
    extras = {f"r-{name.lower()}" for name in packages}
    extras.update(*(mark.read_text().split() for mark in marks))

    async def install() -> None:
        records = await _solve(extras)
        unfinished.write_text("\n".join(sorted(extras)))
        receipt.unlink(missing_ok=True)
        await rattler.install(records, target_prefix=folder, show_progress=sys.stderr.isatty())

    try:
        asyncio.run(install())
    except Exception as error:  # rattler's errors share no base class
        raise InputError(
            f"R could not be installed: {str(error).strip()[:400]}\n"
            "Check the connection, then run `gd-parity setup-r` again."
        ) from None
    unfinished.replace(receipt)
    return folder / "lib" / "R"


def require(module: str) -> None:
    """Install one of ON_DEMAND into this Python, unless it is there."""
    if find_spec(module):
        return
    packages = ON_DEMAND[module]
    print(f"Installing {packages[0]} into this Python.", file=sys.stderr)
    environment = os.environ | {"RPY2_CFFI_MODE": "ABI"}  # rpy2 then needs no R and no compiler
    if subprocess.call([sys.executable, "-m", "pip", "install", "-q", *packages], env=environment):
        raise InputError(
            f"pip could not install {packages[0]}. Install it yourself, with RPY2_CFFI_MODE=ABI."
        )
    invalidate_caches()
