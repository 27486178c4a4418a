"""The command rsa-gpu, which runs the same library as the package."""

import ctypes
import os
import signal
import sys

from ._library import library


def main() -> int:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if summary := library.rsa_claim_command(os.fsencode(name)):
        from ._command import run_command

        return run_command(name, summary.decode(), sys.argv[2:])
    # Python's own handling would only act once the command had ended.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = (ctypes.c_char_p * len(sys.argv))(*map(os.fsencode, sys.argv))
    return int(library.rsa_main(len(arguments), arguments))


if __name__ == "__main__":
    sys.exit(main())
