"""Install R packages, with what they need: from conda-forge, CRAN, GitHub or this machine."""

import os
import re
import shutil
import subprocess
import tarfile
import urllib.request
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from email.parser import HeaderParser
from graphlib import CycleError, TopologicalSorter
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple

from gd.errors import InputError
from gd.live_r import install

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.]{0,99}")
_GITHUB = re.compile(
    r"(?:github::|https://github\.com/)?(?P<owner>\w[\w-]*)/(?P<repo>\w[\w.-]*?)(?:\.git)?/?"
    r"(?:@(?P<ref>\w[\w./-]*))?",
    re.ASCII,
)
_ARCHIVES = (".tar.gz", ".tgz", ".zip")


class Wanted(NamedTuple):
    """Packages by where they come from: a repository, GitHub, or a folder or archive here."""

    names: list[str]
    github: list[str]
    paths: list[Path]


class _Source(NamedTuple):
    """A package's source in a scratch folder."""

    folder: Path
    name: str
    needs: list[str]
    remotes: list[str]  # where on GitHub some of those are


def parse_wanted(options: Iterable[str]) -> Wanted:
    """Sort the values of --package. One value may list several, with commas."""
    wanted = Wanted([], [], [])
    for option in options:
        for item in [option] if _on_disk(option) else map(str.strip, option.split(",")):
            path = _on_disk(item)
            if path and (item.endswith(_ARCHIVES) or (path / "DESCRIPTION").is_file()):
                wanted.paths.append(path)
            elif item.endswith(_ARCHIVES):
                raise InputError(f"There is no file {item}; check the path.")
            elif _NAME.fullmatch(item):
                wanted.names.append(item)
            elif _GITHUB.fullmatch(item) and not path:
                wanted.github.append(item)
            else:
                raise InputError(
                    "--package takes a name, owner/repo on GitHub, a .tar.gz, or a folder with a "
                    f"DESCRIPTION file; {item[:200]!r} is none of these."
                )
    return wanted


def _on_disk(text: str) -> Path | None:
    with suppress(OSError, RuntimeError):  # a name that is too long, or an unknown ~user
        if text and Path(text).expanduser().exists():
            return Path(text).expanduser()
    return None


def missing(home: Path, names: Iterable[str]) -> list[str]:
    """Those of the packages that this R does not have."""
    doubtful = [name for name in names if not (home / "library" / name / "Meta").is_dir()]
    return _ask(home, "missing", doubtful) if doubtful else []


def add_packages(home: Path, wanted: Wanted, announce: Callable[[str], None]) -> None:
    """Install the packages. A name that R already has is left alone; a source replaces it."""
    with TemporaryDirectory(prefix="gd-parity-", ignore_cleanup_errors=True) as scratch:
        sources = _gather(home, wanted, Path(scratch), announce)
        needs = [name for source in sources.values() for name in source.needs]
        names = missing(home, (name for name in wanted.names + needs if name not in sources))
        if not names and not sources:
            return
        (library,) = _ask(home, "library", [])
        is_private = Path(library).resolve().is_relative_to(install.private_folder().resolve())
        from_conda, from_cran = _plan(home, names, is_private)
        if from_conda:
            install.install_r(from_conda, announce)
        if from_cran:
            announce(f"Installing {', '.join(from_cran)} from CRAN, in {library}.")
            _ask(home, "install", from_cran)
        for source in _in_order(sources):
            announce(f"Installing {source.name} in {library}.")
            command = [f"{home}/bin/R", "CMD", "INSTALL", "-l", library, str(source.folder)]
            _run(home, command, "", source.name)


def _plan(home: Path, names: list[str], use_conda: bool) -> tuple[list[str], list[str]]:
    """Which packages conda-forge gives ready built, and which CRAN must, dependencies included."""
    from_conda: list[str] = []
    from_cran: list[str] = []
    while names:
        from_conda += [name for name in names if use_conda and install.is_on_conda_forge(name)]
        others = [name for name in names if name not in from_conda]
        from_cran += others
        needs = _ask(home, "needs", others) if others else []
        names = missing(home, (name for name in needs if name not in from_conda + from_cran))
    return from_conda, from_cran


def _gather(
    home: Path, wanted: Wanted, scratch: Path, announce: Callable[[str], None]
) -> dict[str, _Source]:
    """The sources asked for, by name, and those on GitHub that they need."""
    sources = [_unpack(path, str(path), scratch) for path in wanted.paths]
    pending, fetched = list(wanted.github), set()
    while True:
        names = {source.name for source in sources}
        needs = missing(home, {name for source in sources for name in source.needs} - names)
        remotes = (_GITHUB.fullmatch(remote) for source in sources for remote in source.remotes)
        pending += [remote[0] for remote in remotes if remote and remote["repo"] in needs]
        address = next((address for address in pending if address not in fetched), None)
        if address is None:
            return {source.name: source for source in sources}
        announce(f"Downloading {address} from GitHub.")
        sources.append(_unpack(_download(address, scratch), address, scratch))
        fetched.add(address)


def _download(address: str, scratch: Path) -> Path:
    """The archive of a repository on GitHub."""
    found = _GITHUB.fullmatch(address)
    assert found
    site = os.environ.get("GD_PARITY_GITHUB", "https://github.com").rstrip("/")
    url = f"{site}/{found['owner']}/{found['repo']}/archive/{found['ref'] or 'HEAD'}.tar.gz"
    archive = scratch / "download.tar.gz"
    try:
        with urllib.request.urlopen(url, timeout=60) as reply, archive.open("wb") as file:
            shutil.copyfileobj(reply, file)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(
            f"{address} could not be downloaded from GitHub ({error}). Check the name and the "
            "connection; for a private repository, give --package the folder of a clone."
        ) from None
    return archive


def _unpack(path: Path, origin: str, scratch: Path) -> _Source:
    """Copy a folder or an archive to scratch, since building a package writes among its source."""
    folder = Path(mkdtemp(dir=scratch))
    try:
        if path.is_dir():
            shutil.copytree(path, folder / "source", ignore=shutil.ignore_patterns(".git", "renv"))
        else:
            shutil.unpack_archive(path, folder)
    except (OSError, EOFError, tarfile.TarError) as error:
        raise InputError(f"{origin} could not be unpacked: {error}") from None
    description = next(folder.glob("*/DESCRIPTION"), None)
    fields = HeaderParser().parsestr(description.read_text("latin-1") if description else "")
    if description is None or not fields["Package"]:
        raise InputError(f"{origin} is not an R package: it has no DESCRIPTION that names one.")
    entries = ",".join(fields.get(key, "") for key in ("Depends", "Imports", "LinkingTo"))
    needs = _NAME.findall(re.sub(r"\([^)]*\)", "", entries))
    remotes = fields.get("Remotes", "").replace(",", " ").split()
    return _Source(description.parent, fields["Package"].strip(), needs, remotes)


def _in_order(sources: dict[str, _Source]) -> list[_Source]:
    """The sources, each after those that it needs."""
    graph = TopologicalSorter({name: source.needs for name, source in sources.items()})
    try:
        return [sources[name] for name in graph.static_order() if name in sources]
    except CycleError as error:
        raise InputError(f"These packages need each other: {', '.join(error.args[1])}.") from None


def _ask(home: Path, job: str, names: list[str]) -> list[str]:
    """Run one of the jobs of packages.R."""
    command = [home / "bin" / "Rscript", Path(__file__).with_suffix(".R")]
    output = _run(home, command, "\n".join([job, *names, ""]), ", ".join(names))
    return output.partition("-- answer --\n")[2].splitlines()


def _run(home: Path, command: Sequence[Path | str], lines: str, subject: str) -> str:
    """What an R command prints; if it fails, the end of its log is the error."""
    compilers = install.private_folder() / "bin"
    path = os.environ.get("PATH", "")
    if home.is_relative_to(install.private_folder()):
        path = f"{compilers}{os.pathsep}{path}"
    done = subprocess.run(
        command,
        input=lines,
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | {"PATH": path, "R_HOME": str(home), "LANGUAGE": "en"},
    )
    if done.returncode:
        log = [line for line in done.stderr.splitlines() if line != "Execution halted"]
        cause = "\n".join(log[-15:]).removeprefix("Error: ")
        raise InputError(f"R could not install {subject}.\n{cause}")
    return done.stdout
