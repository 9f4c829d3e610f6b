"""Fails unless `rcir inspect --json` says the same of a file as the vendor's tool.

usage: compare.py layouts CUOBJDUMP FILE    architectures, parameters and variables
       compare.py names CUOBJDUMP FILE      architectures and kernels, which is quicker
       compare.py amdgpu FILE CODE_OBJECT...
"""

import json
import re
import subprocess
import sys
from dataclasses import dataclass, field


@dataclass
class Image:
    kind: str
    arch: str
    kernels: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    variables: dict[str, int] = field(default_factory=dict)


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def from_rcir(path: str) -> list[Image]:
    return [
        Image(
            image["kind"],
            image["arch"],
            {k["name"]: [(p["offset"], p["size"]) for p in k["params"]] for k in image["kernels"]},
            {variable["name"]: variable["size"] for variable in image["variables"]},
        )
        for image in json.loads(output("rcir", "inspect", "--json", path))["images"]
    ]


def from_cuobjdump(dump: str) -> list[Image]:
    images = []
    for kind, text in re.findall(r"^Fatbin (\w+) code:(.*?)(?=^Fatbin |\Z)", dump, re.M | re.S):
        image = Image("cubin" if kind == "elf" else kind, re.findall(r"arch = (\S+)", text)[0])
        for name in re.findall(r"^STT_FUNC +\w+ +STO_ENTRY +(\S+)$", text, re.M):
            info = re.search(rf"^\.nv\.info\.{re.escape(name)}\n(.*?)\n\n", text, re.M | re.S)
            params = re.findall(r"Offset +: (\w+)\sSize +: (\w+)", info[1] if info else "")
            image.kernels[name] = sorted((int(at, 0), int(size, 0)) for at, size in params)
        for size, name in re.findall(
            r"^ +\w+ +\w+ +(\w+) +0x1?[1d] +\w+ +0x\w+ +(\S+)$", text, re.M
        ):
            image.variables[name] = int(size, 0)
        images.append(image)
    return images


def from_readelf(path: str) -> Image:
    notes = output("llvm-readelf", "--notes", path)
    image = Image("code-object", re.findall(r"amdhsa.target: +'?.*--([^'\s]+)", notes)[0])
    for kernel in re.split(r"^  - ", notes, flags=re.M)[1:]:
        args = re.findall(r"offset: +(\d+)\s+\.size: +(\d+)\s+\.value_kind: +(?!hidden| )", kernel)
        for name in re.findall(r"^    \.name: +(\S+)", kernel, re.M):
            image.kernels[name] = [(int(at), int(size)) for at, size in args]
    symbols = re.findall(r"(\d+) OBJECT .* (\S+)", output("llvm-readelf", "--dyn-syms", path))
    # Sorted, `v.managed` follows the pointer `v` and replaces it.
    for size, name in sorted(symbols, key=lambda symbol: symbol[1]):
        if not name.endswith(".kd") and not name.startswith("__hip_cuid_"):
            image.variables[name.removesuffix(".managed")] = int(size)
    return image


def main(mode: str, *arguments: str) -> None:
    if mode == "amdgpu":
        ours, theirs = from_rcir(arguments[0]), [from_readelf(path) for path in arguments[1:]]
    else:
        cuobjdump, path = arguments
        flags = ["-elf"] if mode == "layouts" else []
        ours, theirs = from_rcir(path), from_cuobjdump(output(cuobjdump, "-symbols", *flags, path))
        for image in ours:
            # cuobjdump leaves PTX as text.
            if image.kind == "ptx":
                image.kernels, image.variables = {}, {}
            if mode == "names":
                image.kernels, image.variables = {name: [] for name in image.kernels}, {}
    for mine, other in zip(ours, theirs, strict=True):
        assert mine == other, f"\nrcir:   {mine}\nvendor: {other}"
    print(f"{len(ours)} images and {sum(len(image.kernels) for image in ours)} kernels agree")


main(*sys.argv[1:])
