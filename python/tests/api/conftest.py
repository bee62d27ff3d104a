"""Each test that takes `gpu` runs on every backend, and with `put` on every kind of array too."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pytest
from support import Put, rows

import lux_gpu as lux


@pytest.fixture(scope="session", params=["cpu", "cuda", "webgpu"])
def gpu(request: pytest.FixtureRequest, absent: Callable[[str, str], NoReturn]) -> lux.Context:
    try:
        return lux.Context(request.param)
    except RuntimeError as error:
        absent(request.param, str(error))


@pytest.fixture(scope="session")
def cuda(absent: Callable[[str, str], NoReturn]) -> lux.Context:
    if "cuda" not in lux.runtime.backends():
        absent("cuda", "there is no CUDA backend")
    return lux.Context("cuda")


@pytest.fixture(scope="session")
def webgpu(absent: Callable[[str, str], NoReturn]) -> lux.Context:
    if "webgpu" not in lux.runtime.backends():
        absent("webgpu", "there is no WebGPU backend")
    return lux.Context("webgpu")


@pytest.fixture
def torch_device(gpu: lux.Context) -> str:
    """PyTorch's name for the memory of `gpu`, for tests that share it."""
    if gpu.backend == "webgpu":
        pytest.skip("WebGPU's memory cannot be shared")
    return gpu.backend


@pytest.fixture(params=["host", "resident", "torch"])
def put(request: pytest.FixtureRequest, gpu: lux.Context) -> Put:
    """Moves a list of bytes or an array to one kind of memory."""
    if request.param == "host":
        return lambda data: data
    if request.param == "resident":
        return lambda data: lux.Array.copy_of(rows(data), gpu=gpu)
    torch = pytest.importorskip("torch")
    device = "cuda" if gpu.backend == "cuda" else "cpu"
    return lambda data: torch.from_numpy(np.array(rows(data))).to(device)


@pytest.fixture(scope="session")
def load(vectors: Path) -> Callable[[str], Any]:
    return lambda name: json.loads((vectors / f"{name}.json").read_text())


@pytest.fixture(scope="session")
def generators(load: Callable[[str], Any]) -> dict[str, bytes]:
    """Each group's generator, as an affine point."""
    return {
        name: bytes.fromhex(entry["affine"]) for name, entry in load("contract/curves")["generators"].items()
    }


@pytest.fixture
def random() -> np.random.Generator:
    return np.random.default_rng(1)
