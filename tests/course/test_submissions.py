import io
import zipfile

import pytest

from gd.course import folders
from gd.course.submissions import gather
from gd.errors import InputError

FI, GD = "def fi(): pass\n", "def gd(): pass\n"


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture(params=["folder", "zip"])
def found(request, tmp_path):
    def lay_out(files):
        place = tmp_path / "class"
        if request.param == "zip":
            place.write_bytes(zipped(files))
        else:
            for name, text in files.items():
                (place / name).parent.mkdir(parents=True, exist_ok=True)
                (place / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return {s.name: sorted(s.files) for s in gather(place, ["fi", "gd"])[0]}

    return lay_out


def test_each_loose_file_is_a_submission(found):
    assert found({"a.py": FI, "b.py": GD, "notes.txt": ""}) == {"a.py": ["a.py"], "b.py": ["b.py"]}
    assert list(
        found({"a.py": FI, "b.py": GD, "__MACOSX/._a.py": "", ".ipynb_checkpoints/a.py": ""})
    ) == ["a.py", "b.py"]


def test_a_folder_per_student(found):
    files = {
        "turma/João/fi.py": FI,
        "turma/João/gd.py": GD,
        "turma/b/main.py": "import os, util\nfrom lib.sums import f\n" + FI + GD,
        "turma/b/util.py": "",
        "turma/b/lib/sums.py": "",
        "turma/c/v1.py": FI,
        "turma/c/v2.py": FI,
        "turma/d/answer.pdf": "",
        "turma/e/work.zip": zipped({"e.py": FI}),
        "turma/f/work.zip": b"damaged",
    }
    assert found(files) == {
        "turma/João/": ["fi.py", "gd.py"],
        "turma/b/main.py": ["lib/sums.py", "main.py", "util.py"],
        "turma/c/v1.py": ["v1.py"],
        "turma/c/v2.py": ["v2.py"],
        "turma/d/": [],
        "turma/e/work.zip/e.py": ["e.py"],
        "turma/f/work.zip": ["work.zip"],
    }


def test_a_zip_writes_nothing_and_its_paths_stay_inside(tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped({"../../a.py": FI, "/b.py": FI, "c\\d.py": FI}))
    assert [s.name for s in gather(tmp_path / "class.zip", ["fi"])[0]] == ["a.py", "b.py", "c/d.py"]
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MOST_FILE_BYTES", 2**20)
    monkeypatch.setattr(folders, "MOST_ZIP_BYTES", 2**22)
    file = tmp_path / "class.zip"
    file.write_bytes(
        zipped({"big.py": " " * 2**21, "bomb.zip": zipped({"a.py": " " * 2**23}), "ok.py": FI})
    )
    troubles = [submission.read()[1] for submission in gather(file, ["fi"])[0]]
    assert ["limit" in trouble for trouble in troubles] == [True, True, False]
    file.write_bytes(zipped({f"{i}.py": " " * 2**20 for i in range(5)}))
    with pytest.raises(InputError, match="grade it in parts"):
        gather(file, ["fi"])


def test_a_link_out_of_the_class_is_not_followed(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "key.py").write_text(FI)
    (tmp_path / "class/a.py").symlink_to(tmp_path / "key.py")
    with pytest.raises(InputError, match=r"holds no \.py"):
        gather(tmp_path / "class", ["fi"])
