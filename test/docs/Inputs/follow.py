"""Does what pages of the manual say, in one shell, in the current folder.

follow.py PAGE...

A block marked `file=NAME` is saved, and one marked `sh` alone is run. Each line of a `text` block
right after it must be part of what it printed, in order; `…` stands for any text.
"""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

BLOCK = re.compile(r"^```(.*)\n((?:.*\n)*?)```\n(?:\n```text\n((?:.*\n)*?)```)?", re.MULTILINE)
END_OF_BLOCK = "=== end of block ===\n"


def steps(page: Path) -> Iterator[tuple[str, str]]:
    """Each block's shell commands, with the output that the page shows for them."""
    for info, body, shown in BLOCK.findall(page.read_text()):
        if name := re.search(r"\bfile=(\S+)", info):
            yield f"printf %s {shlex.quote(body)} > {name[1]}", ""
        elif info == "sh":
            yield body, shown


def main(*pages: Path) -> None:
    commands, outputs = zip(*(step for page in pages for step in steps(page)), strict=True)
    script = "".join(f"{command}\nprintf '{END_OF_BLOCK}'\n" for command in commands)
    shell = ["bash", "-eo", "pipefail", "-c", "exec 2>&1\n" + script]
    run = subprocess.run(shell, stdout=subprocess.PIPE, text=True, errors="replace")
    print(run.stdout)
    run.check_returncode()
    for printed, shown in zip(run.stdout.split(END_OF_BLOCK)[:-1], outputs, strict=True):
        for piece in filter(None, map(str.strip, re.split("[\n…]", shown))):
            assert piece in printed, f"the page shows {piece!r}"
            printed = printed.split(piece, 1)[1]


main(*map(Path, sys.argv[1:]))
