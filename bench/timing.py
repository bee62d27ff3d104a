"""Times a Python peer as `luxgpu bench` times ours."""

import statistics
import time
from collections.abc import Callable

Run = Callable[[], object]

ROW_SECONDS = 0.2
SHORTEST_SAMPLE = 1e-2


def median_seconds(run: Run) -> float:
    def sample(repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            run()
        return (time.perf_counter() - start) / repeats

    run()
    end = time.perf_counter() + ROW_SECONDS
    repeats = max(1, round(SHORTEST_SAMPLE / sample(1)))
    samples: list[float] = []
    while len(samples) < 3 or time.perf_counter() < end:
        samples.append(sample(repeats))
    return statistics.median(samples)
