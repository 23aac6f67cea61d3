"""This very gd-parity as a wheel, for students to install: it is on no package index."""

import base64
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import gd
from gd.course.folders import zipped
from gd.errors import InputError
from gd.files import BUNDLED

NAME = f"gd_parity-{gd.__version__}-py3-none-any.whl"
# By name, as a checkout's data/ may also hold the instructor's own suites and classes.
_BUNDLED_FOLDERS = ("data/tutorial", "data/logistic", "r_reference")
_TAGS = "Wheel-Version: 1.0\nGenerator: gd-parity\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel() -> bytes:
    """Repack the installed files, which takes no build tools and no network."""
    try:
        installed = distribution("gd-parity")
    except PackageNotFoundError:
        raise InputError("A handout carries gd-parity, so install it first, with pip.") from None
    files = _under(Path(gd.__file__).parent, "gd")
    for folder in _BUNDLED_FOLDERS:
        files |= _under(BUNDLED / folder, f"gd/bundled/{folder}")
    about = f"gd_parity-{gd.__version__}.dist-info"
    for name in ("METADATA", "entry_points.txt"):
        files[f"{about}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{about}/WHEEL"] = _TAGS.encode()
    record = [f"{name},sha256={_hash(content)},{len(content)}\n" for name, content in files.items()]
    return zipped(files | {f"{about}/RECORD": f"{''.join(record)}{about}/RECORD,,\n".encode()})


def _under(folder: Path, prefix: str) -> dict[str, bytes]:
    found = {file.relative_to(folder): file for file in sorted(folder.rglob("*")) if file.is_file()}
    return {
        f"{prefix}/{path.as_posix()}": file.read_bytes()
        for path, file in found.items()
        if "__pycache__" not in path.parts
    }


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
