"""usage: table.py BUILD PAGE [--check]

Writes the table of calls by backend to PAGE, from lux_backend_supports() of a build with its tests, every
family and both plugins. It needs no GPU. With --check it writes nothing, and fails if PAGE is stale.
"""

import argparse
import ctypes
import difflib
import itertools
import os
import shutil
import sys
import tempfile
from pathlib import Path

CPU, CUDA, WEBGPU = 1, 3, 4
HEAD = """\
# Calls by backend

What `lux_backend_supports(backend, call)` answers where the backend has a device. `make calls-table` writes
this page, and a test fails if it is stale. The Metal plugin is linked from the WebGPU plugin's objects, and
so has its column; see [platforms](platforms.md) for what has been run.

| Call | CPU | CUDA | WebGPU |
|---|---|---|---|
"""


def load_core(lib: Path) -> ctypes.CDLL:
    """The core, with each plugin loaded through deviceless_plugin.c."""
    core = ctypes.CDLL(str(lib / "libluxgpu.so"))
    core.lux_call_name.argtypes = [ctypes.c_size_t]
    for function in (core.lux_call_name, core.lux_backend_name):
        function.restype = ctypes.c_char_p
    for function in (core.lux_backend_available, core.lux_backend_supports):
        function.restype = ctypes.c_bool
    with tempfile.TemporaryDirectory() as wrappers:
        os.environ["LUX_GPU_BACKEND_PATH"] = wrappers
        for backend in (CUDA, WEBGPU):
            plugin = lib / f"libluxgpu_backend_{core.lux_backend_name(backend).decode()}.so"
            shutil.copy(lib / "mock/libdeviceless_plugin.so", Path(wrappers, plugin.name))
            os.environ["LUX_WRAPPED_PLUGIN"] = str(plugin)
            if not core.lux_backend_available(backend):
                sys.exit(f"{plugin} cannot be loaded")
    return core


def page_of(core: ctypes.CDLL) -> str:
    def row(call: bytes) -> str:
        cells = ("yes" if core.lux_backend_supports(each, call) else "no" for each in (CPU, CUDA, WEBGPU))
        return f"| `{call.decode()}` | {' | '.join(cells)} |\n"

    return HEAD + "".join(map(row, itertools.takewhile(bool, map(core.lux_call_name, itertools.count()))))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("page", type=Path)
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    page = page_of(load_core(options.build.resolve() / "lib"))
    if not options.check:
        options.page.write_text(page)
    elif (present := options.page.read_text()) != page:
        changes = difflib.unified_diff(present.splitlines(), page.splitlines(), lineterm="", n=0)
        sys.exit("\n".join([*changes, f"{options.page} is stale: run `make calls-table`."]))


if __name__ == "__main__":
    main()
