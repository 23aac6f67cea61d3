import json
import subprocess

import numpy as np
import pandas as pd
import pytest

from gd import fit
from gd.checking.crosschecks.regression import _verdict, peer_checks
from gd.checking.fitting import fit_file
from gd.live_r.install import find_r
from gd.regression.tables import read_table

DATA = "data/processos_sinteticos.csv"


def test_a_fit_is_verified_recorded_and_reproduced(cli, needs_r, root, tmp_path):
    model = "procedente ~ log(valor) * liminar + assunto", "--family", "binomial"
    done = cli("fit", DATA, *model, "--report", tmp_path, "--json")
    assert [check["status"] for check in done.json["checks"]] == ["agrees", "agrees"]
    assert json.loads((tmp_path / "record.json").read_text())["fit"]["nobs"] == done.json["nobs"]
    (tmp_path / "fewer.csv").write_text("".join((root / DATA).read_text().splitlines(True)[:-5]))
    moved = cli("reproduce", tmp_path, tmp_path / "fewer.csv", "--r", "never", status=1).text
    assert "the data in fewer.csv changed" in moved and "(Intercept): was" in moved


@pytest.mark.parametrize(("part", "factor"), [("coefficients", 1 + 1e-6), ("std_errors", 1 + 1e-5)])
def test_a_peer_that_differs_is_told(root, part, factor):
    ours = fit("tempo ~ valor", read_table(root / DATA)).as_dict()
    theirs = ours | {part: {name: value * factor for name, value in ours[part].items()}}
    assert _verdict("fit", "a peer", ours, theirs).status == "different"


def test_the_court_data_agrees_with_both_peers(r, shared_folder):
    folder = shared_folder / "real-data/jurimetrics"
    for model in json.loads((folder / "expected.json").read_text()):
        frame = read_table(folder / model["file"])
        checks = peer_checks(fit(model["formula"], frame, model["family"]), frame, r)
        assert [check.status for check in checks] == ["agrees", "agrees"], (
            model["formula"],
            checks,
        )


def test_a_header_in_another_case_gives_the_same_fit(root, tmp_path):
    header, rest = (root / DATA).read_text().split("\n", 1)
    (tmp_path / "upper.csv").write_text(f"{header.upper()}\n{rest}")
    files = root / DATA, tmp_path / "upper.csv"
    clean, upper = (fit_file(file, "tempo ~ log(valor)", "gaussian", {})[0] for file in files)
    assert upper.as_dict() == clean.as_dict()


def test_a_table_too_long_for_r_is_not_run_there(r):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(10**6 + 1, 2)), columns=["x", "y"])
    statsmodels, in_r = peer_checks(fit("y ~ x", frame), frame, r)
    assert (statsmodels.status, in_r.status) == ("agrees", "not run")
    assert "1,000,000 rows" in in_r.detail


@pytest.fixture(scope="module")
def r_files(needs_r, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("r's files")
    code = """d <- read.csv(commandArgs(TRUE), encoding = "UTF-8"); d$Assunto <- factor(d$assunto)
        d$assunto <- NULL; contrasts(d$Assunto) <- "contr.sum"; d$n <- bit64::as.integer64(d$recursos)
        d$custas <- paste0("R$ ", d$ano %% 7, ",50"); d$partes <- as.list(d$ano)
        saveRDS(d, "d.rds"); few <- d[1:5, ]; save(few, d, file = "d.rda")"""
    command = [find_r() / "bin/Rscript", "-e", code.replace("\n", ";"), root / DATA]
    subprocess.run(command, cwd=folder, check=True)
    return folder


@pytest.mark.parametrize(("name", "options"), [("d.rds", {}), ("d.rda", {"sheet": "d"})])
def test_r_reads_its_own_file_and_so_catches_a_misreading(r, r_files, name, options):
    formula = "tempo ~ assunto + n + custas + valor"
    result, frame = fit_file(r_files / name, formula, "gaussian", options)
    assert "assunto1" in result.params
    assert peer_checks(result, frame, r)[1].word == "faithful"
    frame["valor"] *= 10
    assert peer_checks(fit(formula, frame), frame, r)[1].word == "unfaithful"
