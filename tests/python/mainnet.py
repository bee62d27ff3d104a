"""Ethereum's trusted setup, from the public vectors, in this library and in c-kzg."""

import atexit
import ctypes
import functools
import json
import random
import tempfile
from pathlib import Path
from typing import Any, ClassVar

import lux

R = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001
ELEMENTS = 4096


@functools.cache
def setup_path() -> Path:
    """A temporary file in c-kzg's format."""
    arrays = json.loads(lux.vector_path("kzg4844/trusted_setup.json").read_text())
    points = [each[2:] for name in ("g1_lagrange", "g2_monomial", "g1_monomial") for each in arrays[name]]
    with tempfile.NamedTemporaryFile("w", suffix=".txt", delete=False) as file:
        file.write("\n".join(["4096", "65", *points, ""]))
    atexit.register(Path(file.name).unlink)
    return Path(file.name)


@functools.cache
def _ckzg_setup() -> object:
    return lux.oracle("ckzg").load_trusted_setup(str(setup_path()), 0)


@functools.cache
def ckzg(function: str, *arguments: object) -> Any:  # noqa: ANN401
    """c-kzg's result, which is kept for the other targets, or None if it refuses the input."""
    setup = _ckzg_setup()
    try:
        return getattr(lux.oracle("ckzg"), function)(*arguments, setup)
    except (RuntimeError, ValueError):
        return None


@functools.cache
def random_blob(seed: int) -> bytes:
    elements = random.Random(seed)
    return b"".join(elements.randrange(R).to_bytes(32) for _ in range(ELEMENTS))


class WithSetup(lux.OnTarget):
    setup: ClassVar[ctypes.c_void_p]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        _ckzg_setup()
        cls.setup = ctypes.c_void_p()
        cls.call("lux_eth_setup_load", ctypes.c_char_p(bytes(setup_path())), ctypes.byref(cls.setup))
        cls.addClassCleanup(lux.library().lux_eth_setup_destroy, cls.setup)
