"""Writes the compile commands that clang-tidy needs, and prints their files.

usage: tidy_database.py BUILD/compile_commands.json OUT
"""

import json
import re
import sys
from pathlib import Path

GCC_ONLY = re.compile(r" (-fno-gnu-unique|-Wno-restrict|--param=\S+|-m(move|store)-max=\S+|-Werror)(?= )")
NOT_OURS = re.compile("/site-packages/|/shaders/")  # nanobind's sources, and what tools/wgsl writes


def main() -> None:
    source, target = (Path(name) for name in sys.argv[1:])
    # A file that is compiled for each CPU level keeps its last command, which is the widest level's.
    commands = {
        entry["file"]: entry | {"command": GCC_ONLY.sub("", entry["command"])}
        for entry in json.loads(source.read_text(encoding="utf-8"))
        if entry["file"].endswith((".cpp", ".cxx")) and not NOT_OURS.search(entry["file"])
    }
    target.write_text(json.dumps(list(commands.values())), encoding="utf-8")
    print("\n".join(commands))


if __name__ == "__main__":
    main()
