"""Compares the C API's declarations with those that have been released.

usage: abi.py CLANG            fails if one has changed or gone, or if a new one is not yet on record
       abi.py CLANG --record   adds the new ones
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
RECORD = Path(__file__).with_name("released.txt")
# These may change. The plugins' ABI has a version of its own.
FREE = re.compile(r"LUX_(GPU_VERSION_\w+|API|ENUM_BASE)\b")


def clang_output(clang: str, *options: str) -> str:
    headers = [ROOT / "include/lux/gpu.h", *sorted(ROOT.glob("include/lux/gpu/*.h"))]
    source = "".join(f'#include "{header}"\n' for header in headers if header.name != "backend_plugin.h")
    command = [clang, "--no-default-config", "-xc", "-ffreestanding", f"-I{ROOT}/include", *options, "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def children(node: dict[str, Any], kind: str) -> list[dict[str, Any]]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def declarations(clang: str) -> Iterator[str]:
    """A line for each function, structure, enumerator and macro. A structure's fields fix its layout."""
    for node in json.loads(clang_output(clang, "-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]:
        name = node.get("name", "")
        if not name.lower().startswith("lux"):
            continue
        if node["kind"] == "FunctionDecl":
            yield f"{name}: {node['type']['qualType']}"
        if fields := children(node, "FieldDecl"):
            yield f"{name}: " + " ".join(f"{each['type']['qualType']} {each['name']};" for each in fields)
        for each in children(node, "EnumConstantDecl"):
            yield f"{each['name']}: {name} {children(each, 'ConstantExpr')[0]['value']}"
    for name, value in re.findall(
        r"^#define (LUX_\S+) (\S.*)$", clang_output(clang, "-E", "-dM"), re.MULTILINE
    ):
        if not FREE.match(name):
            yield f"{name}: {value}"


def main() -> None:
    released = set(RECORD.read_text(encoding="utf-8").splitlines())
    present = set(declarations(sys.argv[1]))
    if broken := sorted(released - present):
        sys.exit("These released declarations have changed or gone:\n" + "\n".join(broken))
    if sys.argv[2:] == ["--record"]:
        RECORD.write_text("".join(f"{line}\n" for line in sorted(present)), encoding="utf-8")
    elif new := sorted(present - released):
        sys.exit("`make abi` puts these new declarations on record:\n" + "\n".join(new))


if __name__ == "__main__":
    main()
