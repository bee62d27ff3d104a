"""Times the hpc:: kernels beside PyTorch, eager and compiled, and prints both.

Processes compile side by side, and then take turns on the GPU. Inductor keeps its kernels and their tuning
in TORCHINDUCTOR_CACHE_DIR, so a second run is quicker.
"""

import argparse
import importlib
import json
import multiprocessing
import os
import subprocess
import sys
import time
import warnings
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

# The rows that are timed without --filter.
HEADLINES = [
    r"/(16384x1024|16384x4096|8192x32768)(/Best)?$",
    r"^(softmax|.*_norm|quantize_int8)/.*/64x131072(/Best)?$",
    r"^topk/.*/(16384x256/k8|64x131072/k50)$",
    r"^gemm/.*/4096x4096x4096/(Best|SoftwarePipeline|fp8_gemm|without_conversion)$",
    r"^conv2d/.*/32x128x56x56/128x3x3/s1p1d1/(implicit_gemm|winograd.)$",
    r"^attention/f16/4x16x4096x(64|128)/",
]
MOST_PROCESSES = 16  # Each holds a CUDA context, and for a moment the operands of one row.


@dataclass
class Row:
    op: str
    seconds: float
    rate: float
    unit: str
    peer_seconds: dict[str, float] = field(default_factory=dict)


# These three run in the processes, which alone import PyTorch.
def has_cuda() -> bool:
    os.environ.update(TORCHINDUCTOR_COMPILE_THREADS="1", OMP_NUM_THREADS="1")
    warnings.simplefilter("ignore", UserWarning)  # Inductor's remarks would break up the table.
    return importlib.import_module("kernel_timing").torch.version.cuda is not None


def compile_row(name: str) -> None:
    importlib.import_module("kernel_timing").share.compile(name)


def time_row(name: str) -> dict[str, float]:
    return dict(importlib.import_module("kernel_timing").share.time(name))


def time_ours(program: Path, pattern: str) -> tuple[list[Row], bool]:
    """The rows that worked, and whether all did."""
    done = subprocess.run([program, "--filter", pattern], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(*(line for line in done.stderr.splitlines() if not line.endswith("/s")), sep="\n")
    return [Row(**row) for row in json.loads(done.stdout or "[]")], done.returncode == 0


def print_row(row: Row) -> None:
    line = f"{row.op:52}{row.seconds * 1e6:10.1f}{row.rate:8.1f} {row.unit:7}"
    for way in ("eager", "compile"):
        seconds = row.peer_seconds.get(way)
        line += f"{row.rate * row.seconds / seconds:9.1f}" if seconds else " " * 9
    if row.peer_seconds:
        line += f"{min(row.peer_seconds.values()) / row.seconds:9.2f}x"
    print(line.rstrip(), flush=True)


def time_peers(rows: list[Row], processes: list[ProcessPoolExecutor], meanwhile: str) -> bool:
    """Fills in the rows and prints them. False if one failed."""
    start = time.perf_counter()
    owners = [processes[i % len(processes)] for i in range(len(rows))]
    jobs: list[Future[None]] = [
        each.submit(compile_row, row.op) for each, row in zip(owners, rows, strict=True)
    ]
    good = subprocess.call(meanwhile, shell=True) == 0
    errors = [job.exception() for job in jobs]
    print(f"PyTorch was ready after {time.perf_counter() - start:.0f} s.")
    print(f"{'':52}{'us':>10}{'ours':>8}{'':8}{'eager':>9}{'compile':>9}{'speed-up':>10}")
    for row, owner, compile_error in zip(rows, owners, errors, strict=True):
        timing = owner.submit(time_row, row.op)
        if error := compile_error or timing.exception():
            print(f"PyTorch FAILED on {row.op}: {error!r}")
            good = False
        else:
            row.peer_seconds = timing.result()
        print_row(row)
    return good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="the directory of bench_kernels")
    parser.add_argument("--filter", default="|".join(HEADLINES), help="a regular expression for rows' names")
    parser.add_argument("--out", type=Path, help="a JSON file to write")
    parser.add_argument("--meanwhile", default="", help="a shell command to run while PyTorch compiles")
    options = parser.parse_args()

    spawn = multiprocessing.get_context("spawn")
    count = min(len(os.sched_getaffinity(0)), MOST_PROCESSES)
    processes = [ProcessPoolExecutor(1, spawn) for _ in range(count)]
    imports = [each.submit(has_cuda) for each in processes]  # They overlap the timing of ours.
    rows, good = time_ours(options.bin / "bench_kernels", options.filter)
    if all(job.exception() is None and job.result() for job in imports):
        good &= time_peers(rows, processes, options.meanwhile)
    else:
        print(f"{sys.executable} has no PyTorch with CUDA, so the kernels are timed alone.")
        for row in rows:
            print_row(row)
        good &= subprocess.call(options.meanwhile, shell=True) == 0
    if options.out:
        options.out.write_text(json.dumps([asdict(row) for row in rows], indent=2) + "\n")
    for each in processes:
        each.shutdown(wait=False)
    return 0 if good else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as failure:
        sys.exit(f"kernel_table.py: {failure}")
