"""Cite a record, and the tutorial that the project ports."""

import json
import re
from typing import Any

from gd.citing.record import Record
from gd.text import printable

AUTHOR = "The gd-parity developers"
TUTORIAL = "Bases da jurimetria: gradiente descendente"
TUTORIAL_URL = (
    "https://direitoemdados.consudata.com.br/posts/"
    "2023-12-29-bases-da-jurimetria-gradiente-descendente/"
)
MONTHS = "jan. fev. mar. abr. maio jun. jul. ago. set. out. nov. dez."
_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_TEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}


def cite(record: Record, style: str) -> str:
    return {"bibtex": _bibtex, "abnt": _abnt, "apa": _apa, "csl-json": _csl}[style](record)


def _title(record: Record) -> str:
    return printable(f"gd-parity: {record.claim.kind} record for {record.subject}")


def _bibtex(record: Record) -> str:
    def tex(text: str) -> str:
        return re.sub(r"[\\{}&%$#_~^]", lambda found: _TEX.get(found[0], "\\" + found[0]), text)

    return f"""@misc{{gdparity_{record.digest[:12]},
  author = {{{{{AUTHOR}}}}},
  title = {{{{{tex(_title(record))}}}}},
  year = {{{record.created.year}}},
  note = {{Version {tex(record.version)}. SHA-256 {record.digest}}}
}}

@misc{{jesusfilho2023,
  author = {{{{Jesus Filho}}, José de}},
  title = {{{TUTORIAL}}},
  year = {{2023}},
  url = {{{TUTORIAL_URL}}}
}}"""


def _abnt(record: Record) -> str:
    day = record.created
    return (
        f"{AUTHOR.upper()}. {_title(record)}. Versão {printable(record.version)}. [S. l.: s. n.], "
        f"{day.year}. Registro de reprodutibilidade. SHA-256: {record.digest}.\n\n"
        f"JESUS FILHO, José de. {TUTORIAL}. Jurimetria, [s. l.], 29 dez. 2023. Disponível em: "
        f"{TUTORIAL_URL}. Acesso em: {day.day} {MONTHS.split()[day.month - 1]} {day.year}."
    )


def _apa(record: Record) -> str:
    return (
        f"{AUTHOR}. ({record.created.year}). {_title(record)} "
        f"(Version {printable(record.version)}) [Computer software, SHA-256 {record.digest}].\n\n"
        f"Jesus Filho, J. de. (2023, December 29). {TUTORIAL}. Jurimetria. {TUTORIAL_URL}"
    )


def _csl(record: Record) -> str:
    items: list[dict[str, Any]] = [
        {
            "id": f"gdparity_{record.digest[:12]}",
            "type": "software",
            "title": _title(record),
            "author": [{"literal": AUTHOR}],
            "issued": {"date-parts": [list(record.created.timetuple()[:3])]},
            "version": record.version,
            "note": f"SHA-256 {record.digest}",
        },
        {
            "id": "jesusfilho2023",
            "type": "post-weblog",
            "title": TUTORIAL,
            "container-title": "Jurimetria",
            "author": [{"family": "Jesus Filho", "given": "José de"}],
            "issued": {"date-parts": [[2023, 12, 29]]},
            "URL": TUTORIAL_URL,
        },
    ]
    return json.dumps(items, indent=2, ensure_ascii=False)
