"""Runs rsa-gpu for the scripts that check or time it."""

import argparse
import subprocess
import sys
import time
from pathlib import Path


def option_parser(module: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m bench.{module}", description=description)
    parser.add_argument("--program", default="build/rsa-gpu")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=1)
    return parser


def run(folder: Path, options: argparse.Namespace, *arguments: object) -> float:
    """Studies FOLDER/list.txt into FOLDER/rsa.h5, and gives the seconds that it took."""
    command = [options.program, "--models", folder / "list.txt", "--out", folder / "rsa.h5"]
    command += ["--device", options.device, "--threads", options.threads, "--force", "--quiet"]
    start = time.perf_counter()
    done = subprocess.run(list(map(str, [*command, *arguments])), capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return time.perf_counter() - start
