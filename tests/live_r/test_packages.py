"""`setup-r --package` against repositories on disk, into a library of the test's own."""

import shutil
import subprocess
from pathlib import Path

import pytest

from gd.errors import InputError
from gd.live_r import install, setup
from gd.live_r.packages import parse_wanted
from gd.live_r.session import RSession


def package(parent, name, code="", **fields):
    """The source of a package that exports `<name>_value()`."""
    folder = parent / name
    (folder / "R").mkdir(parents=True)
    fields = {"Package": name, "Version": "1.0", "ByteCompile": "no", **fields}
    (folder / "DESCRIPTION").write_text("".join(f"{k}: {v}\n" for k, v in fields.items()))
    (folder / "NAMESPACE").write_text(f"export({name}_value)\n")
    (folder / "R/code.R").write_text(f"{name}_value <- function() {code or 1}\n")
    return folder


def archive(folder, stem):
    return shutil.make_archive(stem, "gztar", folder.parent, folder.name)


@pytest.fixture
def library(needs_r, tmp_path, monkeypatch):
    """An empty library, beside a CRAN with three packages and a GitHub with two."""
    contrib, index = tmp_path / "cran/src/contrib", []
    for name, code, fields in [
        ("leaf", "20", {}),
        ("courtData", "leaf::leaf_value() + 1", {"Imports": "leaf, stats"}),
        ("broken", "(", {}),
    ]:
        folder = package(tmp_path / "sources", name, code, **fields)
        archive(folder, contrib / f"{name}_1.0")
        index.append((folder / "DESCRIPTION").read_text())
    (contrib / "PACKAGES").write_text("\n".join(index))
    fields = {"Imports": "helper (>= 1.0),\n    leaf", "Remotes": "github::lab/helper@v1"}
    tools = package(tmp_path / "sources", "courtTools", "helper::helper_value() * 2", **fields)
    archive(tools, tmp_path / "github/lab/court-tools/archive/HEAD")
    archive(package(tmp_path / "sources", "helper", "4"), tmp_path / "github/lab/helper/archive/v1")
    (tmp_path / "library").mkdir()
    monkeypatch.setenv("R_LIBS", str(tmp_path / "library"))
    monkeypatch.setenv("GD_PARITY_CRAN", (tmp_path / "cran").as_uri())
    monkeypatch.setenv("GD_PARITY_GITHUB", (tmp_path / "github").as_uri())
    return tmp_path / "library"


def value_in_r(code):
    command = [install.find_r() / "bin/Rscript", "-e", f"cat({code})"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_package_comes_from_cran_with_its_dependencies_and_lessons_see_it(cli, library):
    assert "courtData, leaf from CRAN" in cli("setup-r", "--package", "courtData,purrr").text
    assert sorted(path.name for path in library.iterdir()) == ["courtData", "leaf"]
    with RSession() as r:
        r.load("f <- function() courtData::courtData_value()", {}, "a lesson")
        assert r.run("f", [{}], ["plain"])[0].value.items == (21,)
    assert "Installing" not in cli("setup-r", "--package", "courtData").text


def test_a_package_comes_from_github_with_its_dependencies_there_and_on_cran(library):
    setup.set_up_r(["lab/court-tools"], print)
    assert value_in_r("courtTools::courtTools_value(), leaf::leaf_value()") == "8 20"


@pytest.mark.slow
def test_a_folder_and_an_archive_are_installed_in_the_order_that_they_need(library, tmp_path):
    odd = tmp_path / "aula 1, 'a' $(b)"
    upper = package(odd, "upper", "lower::lower_value() + 1", Depends="R (>= 4.0), lower")
    lower = archive(package(tmp_path, "lower", "6"), odd / "lower_1.0")
    setup.set_up_r([str(upper), lower], print)
    assert value_in_r("upper::upper_value()") == "7"


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("courtdata", "CRAN has no courtdata.*Did you mean courtData"),
        ("leaf,nothing,none", "CRAN has no nothing, none.*owner/repo"),
        ("lab/nothing", "lab/nothing could not be downloaded"),
        ("broken", r"(?s)could not install broken.*unexpected end of input"),
    ],
)
def test_a_package_that_cannot_be_had_is_explained(library, option, message):
    with pytest.raises(InputError, match=message):
        setup.set_up_r([option], print)
    assert not any(library.iterdir())


def test_a_cran_that_does_not_answer_is_explained(library, tmp_path):
    shutil.rmtree(tmp_path / "cran")
    with pytest.raises(InputError, match="could not be reached for leaf"):
        setup.set_up_r(["leaf"], print)


@pytest.mark.parametrize("content", [b"", b"text", b"\x1f\x8b\x08"])
def test_a_damaged_archive_is_explained(library, tmp_path, content):
    (tmp_path / "a.tar.gz").write_bytes(content)
    with pytest.raises(InputError, match="could not be unpacked"):
        setup.set_up_r([str(tmp_path / "a.tar.gz")], print)


@pytest.mark.parametrize("text", ['a"); q("', "-e", "a b", "", "./none", "a/../b", "x" * 999])
def test_other_text_is_refused_before_r_sees_it(text):
    with pytest.raises(InputError, match="none of these"):
        parse_wanted([text])


def test_each_spelling_has_its_source(tmp_path, monkeypatch):
    package(tmp_path / "lab", "here")
    (tmp_path / "data.table").mkdir()
    monkeypatch.chdir(tmp_path)
    github = ["abjur/abjData@v1.1", "https://github.com/abjur/abjData.git"]
    wanted = parse_wanted(["data.table, abjData", "lab/here", *github])
    assert wanted == (["data.table", "abjData"], github, [Path("lab/here")])


def test_an_r_that_cannot_read_lessons_gives_way_to_the_private_one(needs_r, monkeypatch):
    installed, home = [], install.find_r()
    monkeypatch.setattr(install, "install_r", lambda announce: installed.append(home) or home)
    setup.set_up_r([], print)
    assert not installed
    monkeypatch.setattr(setup, "NEEDED", (*setup.NEEDED, "absentReader"))
    setup.set_up_r([], print)
    assert installed
