"""The `gd-parity` command. Each subcommand imports what it needs only when it runs."""

import io
import signal
import sys
from typing import Any, NoReturn

import click

import gd
from gd.cli import (
    check,
    cite,
    doctor,
    fit,
    grade,
    handout,
    init,
    record,
    reproduce,
    setup_r,
    verify,
)
from gd.errors import InputError, is_debugging


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that clean-up runs
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # redirected, Windows would write cp1252
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            _fail("Interrupted.", 130)
        except InputError as error:
            _fail(f"Error: {error}")
        except OSError as error:
            place = error.filename2 or error.filename or "a file"
            _fail(
                f"Error: cannot use {place}: {error.strerror or error}. "
                "Check the path and its permissions."
            )
        except Exception as error:  # a crash must not exit 1, which means "differs"
            if is_debugging():
                raise
            _fail(
                f"Error: a fault in gd-parity ({error!r}). Set GD_PARITY_DEBUG=1 for the details."
            )


def _fail(message: str, status: int = 2) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(gd.__version__, prog_name="gd-parity")
def main() -> None:
    """Check Python translations of R code against R's own answers.

    Exit status: 0 agrees, 1 differs, 2 could not check.
    """


for _command in (
    check.check, cite.cite, doctor.doctor, fit.fit, grade.grade, handout.handout, init.init,
    record.record, reproduce.reproduce, setup_r.setup_r, verify.verify,
):  # fmt: skip
    main.add_command(_command)
