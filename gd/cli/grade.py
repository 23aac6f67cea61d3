"""`gd-parity grade`."""

import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from gd.cli import options
from gd.errors import InputError


@click.command()
@click.argument("folder", type=options.PATH)
@click.option(
    "--out", type=options.PATH, metavar="DIR", required=True, help="For the gradebook and pages."
)
@options.suite
@options.language
@click.option("--trusted", is_flag=True, help="Go ahead even where submissions cannot be confined.")
@options.as_json
def grade(
    folder: Path, out: Path, suite: str, lang: str | None, trusted: bool, as_json: bool
) -> None:
    """Check a class: a FOLDER of files, a folder per student, or a zip. Needs no R."""
    from gd.sandbox.pool import Pool
    from gd.suites.suite import find_suite

    found = find_suite(suite)
    with Pool(strangers=True, hidden=[found.folder, folder, out]) as pool:
        from gd.course.grading import grade as run
        from gd.course.submissions import gather
        from gd.reports.gradebook import Gradebook
        from gd.reports.terminal import say
        from gd.reports.wording import Wording
        from gd.suites.golden import read_golden

        golden, words = read_golden(found), Wording(found, lang)
        submissions, passed_over = gather(folder, golden.functions)
        if pool.unconfined and not trusted:
            raise InputError(
                f"Submissions cannot be confined here ({pool.unconfined}), so they could read or "
                "change your files. Grade on Linux 5.13 or later, or pass --trusted."
            )
        book = Gradebook(out, words, found.spec.title)
        judgements = run(pool, found, golden, submissions)
        statuses: set[int] = set()
        try:
            with options.progress("Grading", len(submissions)) as step, closing(judgements):
                for judgement in judgements:
                    book.add(judgement)
                    statuses.add(judgement.status)
                    step()
        finally:  # an interrupt keeps what was graded
            if book.entries:
                file = book.write(len(submissions), passed_over)
                if len(book.entries) < len(submissions):
                    click.echo(f"{file} has {len(book.entries)} of {len(submissions)}.", err=True)
    agrees = all(entry["agrees"] for entry in book.entries)
    if as_json:
        options.print_json(
            {"agrees": agrees, "submissions": book.entries, "passed_over": passed_over}
        )
    else:
        faithful = sum(entry["agrees"] for entry in book.entries)
        counts = Counter(f["verdict"] for entry in book.entries for f in entry["functions"])
        say(words("class-summary", faithful=faithful, total=len(submissions)) + ".")
        say(", ".join(f"{words(verdict)}: {count}" for verdict, count in counts.most_common()))
        if passed_over:
            say(words("passed-over", names=", ".join(passed_over[:10])))
        say(f"{out / 'gradebook.csv'}\n{out / 'class.html'}")
    sys.exit(min(statuses - {0}, default=0))
