"""order.py TRACE RULES: checks what a trace guarantees of the order of its launches.

A launch is known by its number of blocks. In RULES, `1 < 2` says that 1 ends before 2 starts, and
`1 || 2` that they may overlap. No call may fail, and every stream and event must be destroyed.
"""

import re
import sys
from itertools import pairwise
from pathlib import Path


def predecessors(trace: list[str]) -> dict[str, set[str]]:
    """For each launch, those that have ended when it starts."""
    launches: dict[str, set[str]] = {}
    ended: set[str] = set()
    covered: dict[str, set[str]] = {}
    for line in trace:
        assert "->" not in line, line
        function = line.split()[0].removeprefix("cuda").removesuffix("WithFlags")
        match function, re.findall(r"(?:stream|event)#\d+", line):
            case (("StreamCreate" | "EventCreate"), [handle]):
                covered[handle] = set()
            case (("StreamDestroy" | "EventDestroy"), [handle]):
                del covered[handle]
            case "EventRecord", [event, stream]:
                covered[event] = set(covered[stream])
            case "StreamWaitEvent", [event, stream]:
                covered[stream] |= covered[event]
            case "StreamSynchronize", [stream]:
                ended |= covered[stream]
            case "LaunchKernel", [stream]:
                (number,) = re.findall(r"grid=\((\d+)", line)
                launches[number] = ended | covered[stream]
                covered[stream].add(number)
    assert not covered, f"never destroyed: {sorted(covered)}"
    return launches


def main() -> None:
    trace, rules = (Path(name).read_text().splitlines() for name in sys.argv[1:])
    before = predecessors(trace)
    for rule in rules:
        for first, second in pairwise(rule.split()[::2]):
            assert (first in before[second]) == ("<" in rule), rule


main()
