"""Times PyTorch as bench_kernels times ours: graph replays, on operands that take turns to overflow L2.

A process first compiles its rows, which leaves the GPU idle, and later has the GPU alone to time them.
"""

import itertools
import math
import statistics
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import torch
from kernel_peers import Operand, Peer, Tensor, peer_of
from torch._inductor.compile_fx import compile_fx

Function = Callable[..., object]

DEVICE = "cuda"
ROTATED_BYTES = 256 << 20
MOST_TRIALS = 64
SAMPLE_SECONDS = 2e-3
MOST_CALLS_IN_SAMPLE = 256
SAMPLES = 5

torch._dynamo.config.recompile_limit = 1024  # One function serves many shapes.
torch.backends.cudnn.benchmark = True
torch.backends.cudnn.allow_tf32 = False  # Ours keeps float32 accuracy.


class NotYetError(Exception):
    """Inductor tunes its kernels in their first run, so that must wait until the GPU is free."""


class Share:
    """The rows of one process."""

    def __init__(self) -> None:
        self.peers: dict[str, tuple[Peer, dict[str, Function]]] = {}
        self.may_run = False

    def inductor(self, graph: object, inputs: list[Tensor]) -> Function:
        compiled = compile_fx(graph, inputs)

        def run(*arguments: Tensor) -> object:
            if not self.may_run:
                raise NotYetError
            return compiled(*arguments)

        return run

    def compile(self, name: str) -> None:
        peer = peer_of(name)
        if peer is None:
            return
        ways = {"eager": peer.function}
        if peer.compiles:
            ways["compile"] = torch.compile(
                peer.function, backend=self.inductor, dynamic=False, fullgraph=True
            )
            with suppress(NotYetError):
                ways["compile"](*map(empty, peer.operands))
            torch.cuda.empty_cache()
        self.peers[name] = peer, ways

    def time(self, name: str) -> dict[str, float]:
        """The seconds of each way. Without a peer, there are none."""
        if name not in self.peers:
            return {}
        self.may_run = True
        try:
            return time_ways(*self.peers[name])
        finally:
            torch.cuda.empty_cache()


def empty(operand: Operand) -> Tensor:
    if operand.column_major:
        return torch.empty(operand.shape[::-1], dtype=operand.dtype, device=DEVICE).t()
    return torch.empty(operand.shape, dtype=operand.dtype, device=DEVICE)


def uniform(operand: Operand) -> Tensor:
    reach = 1 if operand.dtype.is_floating_point else 127
    return empty(operand).copy_(torch.empty(operand.shape, device=DEVICE).uniform_(-reach, reach))


def captured(function: Function, trials: list[list[Tensor]], rounds: int) -> Any:  # noqa: ANN401
    """A result lives until its trial's next turn, so the outputs take turns as well."""
    graph = torch.cuda.CUDAGraph()
    results: list[object] = [None] * len(trials)
    graph.capture_begin()
    try:
        for _, (turn, operands) in itertools.product(range(rounds), enumerate(trials)):
            results[turn] = None
            results[turn] = function(*operands)
    finally:
        graph.capture_end()
    return graph


def replay_seconds(function: Function, trials: list[list[Tensor]], rounds: int, samples: int) -> float:
    graph = captured(function, trials, rounds)
    ends = [torch.cuda.Event(enable_timing=True) for _ in range(samples + 1)]
    for end in ends:  # The first replay also uploads the graph.
        graph.replay()
        end.record()
    torch.cuda.synchronize()
    milliseconds: list[float] = [start.elapsed_time(end) for start, end in itertools.pairwise(ends)]
    return statistics.median(milliseconds) / 1e3 / rounds / len(trials)


def time_ways(peer: Peer, ways: dict[str, Function]) -> dict[str, float]:
    size = sum(math.prod(each.shape) * each.dtype.itemsize for each in peer.operands)
    count = min(math.ceil(ROTATED_BYTES / size), MOST_TRIALS)
    seconds = {}
    with torch.cuda.stream(torch.cuda.Stream()):
        trials = [[uniform(each) for each in peer.operands] for _ in range(count)]
        for way, function in ways.items():
            function(*trials[0])
            calls = min(SAMPLE_SECONDS / replay_seconds(function, trials, 1, 1), MOST_CALLS_IN_SAMPLE)
            seconds[way] = replay_seconds(function, trials, math.ceil(calls / count), SAMPLES)
    return seconds


share = Share()
