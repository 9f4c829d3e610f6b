"""Does what pages of the manual say, in one shell, in a stand-in for the checkout.

follow.py CHECKOUT FOLDER PAGE...

A block marked `file=NAME` is saved, and one marked `sh` is run. Each line of a `text` block right
after it must be part of what it printed, in order.
"""

import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

BLOCK = re.compile(r"^```(.*)\n((?:.*\n)*?)```\n(?:\n```text\n((?:.*\n)*?)```)?", re.MULTILINE)
END_OF_BLOCK = "=== end of block ==="


def steps(page: Path) -> Iterator[tuple[str, str]]:
    """Each block's shell commands, with the output that the page shows for them."""
    for info, body, shown in BLOCK.findall(page.read_text()):
        if name := re.search(r"\bfile=(\S+)", info):
            yield f"printf %s {shlex.quote(body)} > {name[1]}", ""
        elif info == "sh":
            yield body, shown


def main(checkout: Path, folder: Path, *pages: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "target").mkdir(parents=True)
    for name in ["examples", "integrations", "target/release"]:
        (folder / name).symlink_to(checkout / name)
    commands, outputs = zip(*(step for page in pages for step in steps(checkout / page)))
    script = "".join(f"{command}\necho '{END_OF_BLOCK}'\n" for command in commands)
    shell = ["bash", "-eo", "pipefail", "-c", "exec 2>&1\n" + script]
    run = subprocess.run(shell, cwd=folder, stdout=subprocess.PIPE, text=True)
    print(run.stdout)
    run.check_returncode()
    for printed, shown in zip(run.stdout.split(END_OF_BLOCK), outputs):
        for line in shown.splitlines():
            assert line in printed, f"the page shows {line!r}"
            printed = printed.split(line, 1)[1]


main(*map(Path, sys.argv[1:]))
