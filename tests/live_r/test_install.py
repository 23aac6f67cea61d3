import pytest

from gd.errors import InputError
from gd.live_r import install
from gd.values.value import plain


def test_an_old_r_is_passed_over_and_doctor_says_why(cli, tmp_path):
    (tmp_path / "old/library/base").mkdir(parents=True)
    (tmp_path / "old/library/base/DESCRIPTION").write_text("Version: 4.2.2\n")
    env = {"R_HOME": str(tmp_path / "old"), "GD_PARITY_R_DIR": str(tmp_path / "none"), "PATH": ""}
    text = cli("doctor", env=env).text
    assert "R 4.2 is too old" in text and "gd-parity setup-r" in text


def test_the_private_r_avoids_a_path_with_a_space(monkeypatch, tmp_path):
    monkeypatch.delenv("GD_PARITY_R_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "with space"))
    assert " " not in str(install.private_folder())


@pytest.mark.parametrize(
    ("name", "message"), [("with space", "without spaces"), ("", "holds other files")]
)
def test_an_unfit_folder_is_refused(monkeypatch, tmp_path, name, message):
    (tmp_path / "thesis.txt").touch()
    monkeypatch.setenv("GD_PARITY_R_DIR", str(tmp_path / name))
    with pytest.raises(InputError, match=message):
        install.install_r()


def test_r_outlives_quit_and_an_endless_loop(r):
    r.load(
        "f <- function(x) switch(x, quit = base::quit(), loop = repeat {}, deep = f(x), 1)",
        {},
        "a test",
    )
    outcomes = r.run("f", [{"x": plain(x)} for x in ("quit", "loop", "deep", "fine")], seconds=0.2)
    assert [outcome.kind for outcome in outcomes] == ["error", "timeout", "error", "value"]
