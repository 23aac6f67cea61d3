"""`gd-parity check` and `gd-parity grade`."""

import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from gd.cli import shared
from gd.errors import InputError


@click.command()
@click.argument("file", type=shared.PATH)
@shared.suite
@shared.language
@shared.report
@shared.junit
@shared.as_json
def check(
    file: Path, suite: str, lang: str | None, report: Path | None, junit: Path | None, as_json: bool
) -> None:
    """Is this .py or .ipynb translation faithful, and if not, why. Needs no R."""
    from gd.sandbox.pool import Pool
    from gd.suites.suite import find_suite

    found = find_suite(suite)
    with Pool(strangers=True, hidden=[found.folder]) as pool:  # it starts while the rest loads
        from gd.checking.judge import assess
        from gd.checking.verdicts import Note
        from gd.course.submissions import single
        from gd.files import write_text
        from gd.reports import junit as junit_xml
        from gd.reports import terminal
        from gd.reports.wording import Wording
        from gd.suites.golden import read_golden

        golden = read_golden(found)
        assessment = assess(pool, found, golden, single(file))
        if pool.unconfined:
            assessment.notes.append(Note("unconfined", {"reason": pool.unconfined}))
    words = Wording(found, lang)
    shown = words.assessment(assessment)
    if as_json:
        shared.print_json(shown)
    else:
        terminal.assessment(shown, words)
    if junit:
        write_text(junit, junit_xml.of_assessment(shown))
    if report:
        from gd.citing import claims
        from gd.recording.mutation import strengths
        from gd.reports.pages import write_report

        record = claims.of_assessment(assessment, golden)
        record.strengths = strengths(found, golden)
        headline = words("all-faithful" if assessment.agrees else "not-all-faithful")
        context = {
            "headline": headline,
            "agrees": assessment.agrees,
            "shown": shown,
            "words": words,
        }
        write_report(report, record, junit_xml.of_assessment(shown), **context)
    sys.exit(0 if assessment.agrees else 1)


@click.command()
@click.argument("folder", type=shared.PATH)
@click.option(
    "--out", type=shared.PATH, metavar="DIR", required=True, help="For the gradebook and pages."
)
@shared.suite
@shared.language
@click.option("--trusted", is_flag=True, help="Go ahead even where submissions cannot be confined.")
@shared.as_json
def grade(
    folder: Path, out: Path, suite: str, lang: str | None, trusted: bool, as_json: bool
) -> None:
    """Check a class: a FOLDER of files, a folder per student, or a zip. Needs no R."""
    from gd.sandbox.pool import Pool
    from gd.suites.suite import find_suite

    found = find_suite(suite)
    with Pool(strangers=True, hidden=[found.folder, folder, out]) as pool:
        from gd.course.grading import assess_all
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
        assessments = assess_all(pool, found, golden, submissions)
        try:
            with shared.progress("Grading", len(submissions)) as step, closing(assessments):
                for assessment in assessments:
                    book.add(assessment)
                    step()
        finally:  # an interrupt keeps what was graded
            if book.entries:
                file = book.write(len(submissions), passed_over)
                if len(book.entries) < len(submissions):
                    click.echo(f"{file} has {len(book.entries)} of {len(submissions)}.", err=True)
    agrees = all(entry["agrees"] for entry in book.entries)
    if as_json:
        shared.print_json(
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
    sys.exit(0 if agrees else 1)
