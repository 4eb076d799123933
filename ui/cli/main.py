"""Runs one command line, and turns every way in which it can end into a message and an exit code."""

from protocol.starting import INTERRUPTED, ending_on_ctrl_c

with ending_on_ctrl_c():
    import atexit
    import gc
    import io
    import os
    import sys
    from typing import NoReturn

    import click

    from protocol.errors import IcodeError
    from ui.cli import output
    from ui.cli.root import icode

FAILED, WRONG_USAGE, PIPE_CLOSED = 1, 2, 141


def main() -> NoReturn:
    atexit.register(gc.freeze)  # or Python would search all that is imported for garbage as it exits
    gc.set_threshold(50_000)  # and as it imports
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # File names need not be text, nor the locale UTF-8. On Windows a pipe would get a legacy code page.
            stream.reconfigure(errors="replace", encoding="utf-8" if sys.platform == "win32" else None)
    arguments, output.mode.json = take_json_flag(sys.argv[1:])
    try:
        sys.exit(_run(arguments))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except output.Unwritable as failure:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would complain as it flushes on exit
        if isinstance(failure.__cause__, BrokenPipeError):
            sys.exit(PIPE_CLOSED)
        sys.exit(f"error: The output cannot be written: {failure.__cause__}.")


def take_json_flag(arguments: list[str]) -> tuple[list[str], bool]:
    """It is read before click parses, so that a usage error is JSON too. After `--` it counts only as the last word."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options, words = [word for word in arguments[:end] if word != "--json"], arguments[end:]
    if len(words) > 2 and words[-1] == "--json":
        words = words[:-1]
    return options + words, len(options + words) < len(arguments)


def _run(arguments: list[str]) -> int:
    try:
        return int(icode.main(arguments, prog_name="icode", standalone_mode=False) or 0)
    except click.Abort:
        return INTERRUPTED
    except click.UsageError as error:
        _report_usage(error)
        return WRONG_USAGE
    except IcodeError as error:
        output.report(error)
    except OSError as error:
        output.report(IcodeError("SYSTEM_ERROR", f"{error}.", "Check the path that it names, and the current folder."))
    except output.Unwritable:
        raise
    except Exception as error:
        output.report(IcodeError("INTERNAL", f"icode failed unexpectedly: {error!r}.", "Run `icode diag`."))
    return FAILED


def _report_usage(error: click.UsageError) -> None:
    bare = isinstance(error, click.exceptions.NoArgsIsHelpError)
    if bare and not output.mode.json:
        error.show()
        return
    command = error.ctx.command_path if error.ctx else "icode"
    output.report(
        IcodeError("USAGE", "Missing command." if bare else error.format_message(), f"See `{command} --help`.")
    )
