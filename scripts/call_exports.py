"""Builds, with rcir and ptxas, one kernel for each function that a bitcode library exports."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Function:
    """An entry of `rcir inspect --json`."""

    name: str
    declaration: str
    params: list[str]
    result: str | None

    def module(self) -> str:
        """A kernel that passes its parameters on, so that the optimiser knows none of them."""
        types = [param.partition(" {")[0] for param in self.params]
        values = [f"%p{index}" for index in range(len(types))]
        params = [
            f"{value}: {param if 'llvm.byval' in param else plain}"
            for value, param, plain in zip(values, self.params, types, strict=True)
        ]
        call = f'llvm.call @"{self.name}"({", ".join(values)}) : ({", ".join(types)})'
        body = f"{call} -> ()"
        if self.result:
            body = f"%r = {call} -> {self.result}\nllvm.store %r, %out : {self.result}, !llvm.ptr"
        return f"""gpu.module @m {{
            {self.declaration}
            gpu.func @k({", ".join([*params, "%out: !llvm.ptr"])}) kernel {{
                {body}
                gpu.return
            }}
        }}"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("names", nargs="*", help="the functions to call; all, if none is named")
    parser.add_argument("--rcir", default="rcir")
    parser.add_argument("--cuda-path", required=True)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    report = subprocess.check_output([options.rcir, "inspect", "--json", options.library])
    exports = {it["name"]: Function(**it) for it in json.loads(report)["library"]["functions"]}
    functions = [exports[name] for name in options.names or exports]

    def passes(function: Function) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            command = [options.rcir, "build", "-", "-o", Path(folder, "k.o"), "--arch=sm_90"]
            command += [f"--link={options.library}", f"--cuda-path={options.cuda_path}"]
            ran = subprocess.run(command, input=function.module(), text=True, capture_output=True)
        if ran.returncode or ran.stderr:
            print(f"FAIL {function.name}\n{ran.stderr}", flush=True)
            return False
        return True

    with ThreadPoolExecutor(options.jobs) as pool:
        passed = sum(pool.map(passes, functions))
    byval = sum("llvm.byval" in function.declaration for function in functions)
    print(f"{passed} of {len(functions)} functions pass ({byval} take a struct by value)")
    return int(passed != len(functions))


if __name__ == "__main__":
    sys.exit(main())
