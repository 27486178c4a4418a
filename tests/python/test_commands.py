"""The commands that are written in Python, as far as they need no extra."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rsa_gpu


@pytest.mark.parametrize("name", ["embed", "extrinsic"])
def test_each_option_is_a_keyword(command, name):
    assert name in command("--help")
    flags = set(re.findall(r"^  --([a-z-]+)", command(name, "--help"), re.MULTILINE))
    keywords = inspect.signature(getattr(rsa_gpu, name)).parameters.keys() - {"model", "lists"}
    assert flags - {"version"} == {keyword.replace("_", "-") for keyword in keywords}


def test_messages_spell_flags(command):
    said = command("embed", "model", "--out", "out", "--contexts", "0", status=2)
    assert said == "rsa-gpu: error: no words are given\n  give --words or --words-from\n"
    assert "rsa-gpu embed --help lists" in command("embed", "model", status=2)


def test_a_missing_extra_is_named():
    Path("items.txt").write_text("an item\n")
    code = "import sys, rsa_gpu.__main__ as m; sys.modules['torch'] = None; sys.exit(m.main())"
    line = [sys.executable, "-c", code, "embed", "model", "--items", "items.txt", "--out", "out"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 2
    assert "needs torch, which is not installed\n  pip install 'rsa-gpu[embed]'" in done.stderr
    assert not list(Path().glob("out*"))
