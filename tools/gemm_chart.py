"""Draws the GEMM ladder: bench_kernels --filter gemm/ | python3 tools/gemm_chart.py > docs/gemm.svg"""

import json
import sys

SHAPE = "4096x4096x4096"
TYPES = {"f32": "float, TFLOP/s", "f16": "half, TFLOP/s", "i8": "int8, TOP/s"}
STEPS = [
    "Naive",
    "SharedMemTiling",
    "DoubleBuffer",
    "RegisterTiling",
    "TensorCoreWMMA",
    "TensorCoreMMA",
    "SoftwarePipeline",
    "Best",
]
PEERS = ["CUTLASS", "cuBLASLt"]
LABELS_WIDTH, PANEL_WIDTH, LONGEST_BAR, ROW_HEIGHT = 140, 240, 185, 24


def text(x: float, row: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{row * ROW_HEIGHT + 21}" {style}>{words}</text>'


def panel(left: int, title: str, rates: dict[str, float]) -> list[str]:
    """One type's bars, scaled to its longest."""
    shapes = [text(left, 0, title, 'font-weight="bold"')]
    for row, name in enumerate(STEPS + PEERS, start=1):
        if name not in rates:
            continue
        width = rates[name] / max(rates.values()) * LONGEST_BAR
        colour = "#9aa0a6" if name in PEERS else "#1a73e8"
        top = row * ROW_HEIGHT + 8
        shapes.append(f'<rect x="{left}" y="{top}" width="{width:.1f}" height="17" fill="{colour}"/>')
        shapes.append(text(left + width + 5, row, f"{rates[name]:.{1 if rates[name] < 100 else 0}f}"))
    return shapes


def chart(rates: dict[str, float]) -> str:
    names = STEPS + PEERS
    shapes = [
        text(LABELS_WIDTH - 8, row, name, 'text-anchor="end"') for row, name in enumerate(names, start=1)
    ]
    for index, (kind, title) in enumerate(TYPES.items()):
        found = {name: rates[op] for name in names if (op := f"gemm/{kind}/{SHAPE}/{name}") in rates}
        shapes += panel(LABELS_WIDTH + index * PANEL_WIDTH, title, found)
    size = f'width="{LABELS_WIDTH + len(TYPES) * PANEL_WIDTH}" height="{(len(names) + 1) * ROW_HEIGHT + 12}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>"])


if __name__ == "__main__":
    print(chart({row["op"]: row["rate"] for row in json.load(sys.stdin)}))
