"""Gives the commands that are written in Python the manners of the others.

They are listed in src/cli/package_commands.hpp. Each has a module `_NAME.command`, whose `main`
declares its options on a parser, and raises what the package's functions do.
"""

import argparse
import logging
import signal
import sys
import warnings
from importlib import import_module
from typing import NoReturn

from tqdm import tqdm

from ._library import __version__

_FAILED, _WRONG_INPUT = 1, 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}\n  {self.prog} --help lists the options")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(record.getMessage())


def _say(text: str) -> None:
    tqdm.write(text, sys.stderr)  # Above any bar.


def _interrupt(number: int, _frame: object) -> NoReturn:
    raise KeyboardInterrupt(number)


def _fail(status: int, text: str, cause: BaseException) -> int:
    _say("\n  ".join([f"rsa-gpu: {text}", *getattr(cause, "__notes__", [])]))
    return status


def run_command(name: str, summary: str, arguments: list[str]) -> int:
    """Gives the exit status."""
    parser = _Parser(
        f"rsa-gpu {name}",
        description=summary,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"rsa-gpu {__version__}")
    parser.add_argument("--quiet", action="store_true", help="print only warnings and errors")
    notes = logging.getLogger("rsa_gpu")
    notes.addHandler(_Notes())
    notes.setLevel(logging.WARNING if "--quiet" in arguments else logging.INFO)
    notes.propagate = False
    warnings.showwarning = lambda message, *_, **__: _say(f"rsa-gpu: warning: {message}")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _interrupt)
    try:
        import_module(f"._{name}.command", __package__).main(parser, arguments)
    except KeyboardInterrupt as stop:
        return _fail(128 + stop.args[0], "stopped", stop)
    except (ValueError, ModuleNotFoundError) as error:
        return _fail(_WRONG_INPUT, f"error: {error}", error)
    except (RuntimeError, OSError, MemoryError) as error:
        return _fail(_FAILED, f"error: {error}", error)
    return 0
