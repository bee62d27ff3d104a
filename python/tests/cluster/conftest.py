"""Two real worker processes: on the CPU, and sharing the GPUs that there are."""

import json

import pytest

import lux_gpu as lux
from lux_gpu.distributed import Cluster


@pytest.fixture(scope="session", params=["cpu", "cuda", "webgpu"])
def backend(request, absent):
    if request.param not in lux.runtime.backends():
        absent(request.param, f"there is no {request.param} backend")
    return request.param


@pytest.fixture(scope="session")
def cluster(backend):
    with Cluster(workers=2, backend=backend) as started:
        yield started


@pytest.fixture(scope="session")
def load(vectors):
    return lambda name: json.loads((vectors / f"{name}.json").read_text())
