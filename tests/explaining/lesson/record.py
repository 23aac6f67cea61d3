"""Write cases.json from live R: `python tests/explaining/lesson/record.py`.

The cases are few and written here, so that snapshots of feedback change only with the feedback.
"""

import json
from pathlib import Path

from gd.files import readable_json
from gd.live_r.session import RSession
from gd.recording.functions.steps import function_workings
from gd.suites.cases import Case, Parameter, Target
from gd.values.codec import to_plain
from gd.values.value import Value

HERE = Path(__file__).parent
TABLE = "data.frame(vara = c({}), dias = c({}))"
CALLS = {
    "juros": [
        "1000, c(0.5, 1.5, 3, 1)", "100, c(1, 2)", "200, 1", "50, c(3, 1)", "80, c(1, 1, 1.5)",
        "300, c(2, 4), teto = 4", "10, 0.5, teto = 0.25", "700, 1.25",
    ],
    "por_vara": [
        TABLE.format(*columns)
        for columns in (
            ('"A", "B", "A", "B"', "20, 45, 90, 60"), ('"A", "B"', "40, 50"),
            ('"A", "A", "B"', "30, 60, 45"), ('"B", "A", "A"', "35, 70, 31"),
            ('"A", "A", "A", "B"', "31, 32, 90, 40"), ('"A", NA', "40, 50"),
        )
    ],
    "multa": ["12.5", "0.3", "0.9", "7", "1.3", "100"],
}  # fmt: skip
PARAMETERS = {
    "juros": [
        Parameter("valor"),
        Parameter("taxas", vector=True),
        Parameter("teto", optional=True, default=Value("double", [2.0])),
    ],
    "por_vara": [Parameter("processos")],
    "multa": [Parameter("valor")],
}


def recorded(r):
    r.load((HERE / "lesson.R").read_text(), {}, "lesson.R")
    targets = {}
    for name, calls in CALLS.items():
        cases = []
        for number, call in enumerate(calls):
            args = Value.from_json(r.ask("arguments", name=name, text=f"{name}({call})")).fields()
            case = Case(f"case-{number}", args, r.run(name, [args])[0], 1e-9)
            if case.has_na:
                case.role, case.reason = "beyond", "beyond-missing"
            cases.append(case)
        targets[name] = Target(PARAMETERS[name], cases)
        targets[name].workings = function_workings(r, name, targets[name])
    return json.loads(json.dumps(to_plain(targets)))


if __name__ == "__main__":
    with RSession() as session:
        (HERE / "cases.json").write_text(readable_json(recorded(session)) + "\n")
