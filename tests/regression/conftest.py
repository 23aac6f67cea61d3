"""One live R for the whole folder, the sample data, and the real data where it is present."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gd.live_r.install import find_r

ROOT = Path(__file__).parents[2]
SERVER = r"""
requests <- file("stdin", "r")
while (length(code <- readLines(requests, 1, encoding = "UTF-8"))) {
  reply <- tryCatch({
    value <- suppressMessages(suppressWarnings(eval(parse(text = code), globalenv())))
    labels <- if (is.null(names(value))) seq_along(value) else names(value)
    c("ok", rbind(labels, sprintf("%.17g", as.double(value))))
  }, error = function(error) c("error", gsub("\n", " ", conditionMessage(error))))
  writeLines(paste(reply, collapse = "\t"), useBytes = TRUE)
  flush(stdout())
}
"""


class R:
    """Call it with R code; the value, a numeric vector, comes back as a Series."""

    def __init__(self, process, folder):
        self.process, self.folder = process, folder

    def __call__(self, code):
        print(code.replace("\n", " "), file=self.process.stdin, flush=True)
        status, *cells = self.process.stdout.readline().rstrip("\n").split("\t")
        if status != "ok":
            raise RuntimeError(f"R: {cells}")
        values = [float(cell.replace("NA", "nan")) for cell in cells[1::2]]
        return pd.Series(values, cells[::2], dtype=float)

    @staticmethod
    def quote(text):
        return json.dumps(
            Path(text).as_posix() if isinstance(text, Path) else text, ensure_ascii=False
        )

    def load(self, data):
        """Read a CSV file, or a frame saved as one, into R's `d`."""
        if isinstance(data, pd.DataFrame):
            data = data.map(lambda cell: str(cell).upper() if isinstance(cell, bool) else cell)
            data.to_csv(path := self.folder / "data.csv", index=False, na_rep="NA")
            data = path
        self(f"d <- read.csv({self.quote(data)}, check.names = FALSE, encoding = 'UTF-8'); 0")

    def assert_agrees(self, result, formula):
        """The fit equals that of r_reference/fit.R on `d`."""
        self(f"m <- fit({self.quote(formula)}, d, '{result.family}'); 0")
        coefficients, errors = self("m$coefficients"), self("m$std_errors")
        assert list(result.params.index) == list(coefficients.index)
        # R's own rounding shows in a coefficient that is zero, or nearly so.
        noise = 1e-11 * np.fmax(errors, 1e-3).to_numpy()
        assert np.isclose(result.params, coefficients, 1e-8, noise, equal_nan=True).all()
        np.testing.assert_allclose(result.bse, errors, rtol=1e-6)
        nobs, deviance = self("c(m$nobs, m$deviance)")
        assert result.nobs == nobs
        assert result.deviance == pytest.approx(deviance, rel=1e-9)


@pytest.fixture(scope="session")
def r(tmp_path_factory):
    if (home := find_r()) is None:
        pytest.skip("needs R; run `gd-parity setup-r`")
    folder = tmp_path_factory.mktemp("r")
    (folder / "server.R").write_text(SERVER)
    with subprocess.Popen(
        [home / "bin" / "Rscript", "--vanilla", folder / "server.R"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    ) as process:
        session = R(process, folder)
        session(f"source({R.quote(ROOT / 'r_reference' / 'fit.R')}); 0")
        yield session


@pytest.fixture(scope="session")
def sample_path():
    return ROOT / "data" / "processos_sinteticos.csv"


@pytest.fixture
def sample(sample_path):
    return pd.read_csv(sample_path)


@pytest.fixture(scope="session")
def real_data(shared_folder):
    return shared_folder / "real-data"
