"""Prints a module of many images, with a function that uses all that is in them.

many_images.py SEED LINKAGE,...
"""

import random
import sys

chance = random.Random(int(sys.argv[1]))
body = ["%one = llvm.mlir.constant(1 : i32) : i32"]
runtime = "cuda"
# The first run is longer than one piece of a table.
for image in range(120):
    if image > 40 and chance.random() < 0.15:
        runtime = "hip" if runtime == "cuda" else "cuda"
    if image > 40 and chance.random() < 0.05:
        print(f"rcir.fatbin @g{image} {runtime}")
        continue
    sizes = [0, 1, 1, 2, 5, 33] + [120] * (image > 40 and image % 4 == 0)
    kernels = [f"k{image}_{it}" for it in range(chance.choice(sizes))]
    entries = "".join(f".entry {it}(.param .u32 a) {{ret;}}\\n" for it in kernels)
    ptx = f".version 8.0\\n.target sm_80\\n.address_size 64\\n{entries}"
    print(f'rcir.fatbin @g{image} {runtime} bytes "{ptx if runtime == "cuda" else "code"}"')
    for name in kernels:
        linkage = chance.choice(sys.argv[2].split(","))
        print(f"rcir.kernel {linkage} @{name} in @g{image} : (i32) -> ()")
        grid = "blocks(%one, %one, %one) threads(%one, %one, %one)"
        body.append(f"rcir.launch @{name} {grid} args(%one : i32)")
    for number in range(chance.choice([0, 0, 1, 3])):
        name, kind = f"v{image}_{number}", chance.choice(["device", "constant", "managed"])
        value = f"({100 * image + number} : i32)" if kind == "managed" else ""
        print(f"rcir.global {kind} @{name}{value} in @g{image} : i32")
        if value:
            body.append(f"%{name} = rcir.global_address @{name} : !llvm.ptr")
            body.append(f"llvm.call @show_value(%{name}) : (!llvm.ptr) -> ()")
    body.append(f"%g{image} = rcir.fatbin_handle @g{image} : !llvm.ptr")
    body.append(f"llvm.call @show_handle(%g{image}) : (!llvm.ptr) -> ()")

for name in ["value", "handle"]:
    print(f"llvm.func @show_{name}(!llvm.ptr)")
print("llvm.func @use_all() {", *body, "llvm.return }", sep="\n")
