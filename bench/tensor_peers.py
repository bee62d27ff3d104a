"""Times PyTorch and NumPy on the tensor rows of `luxgpu bench`, and the stand-in for TFHE-rs.

Reads a JSON list of {"op", "size"} and prints a list of {"op", "size", "peer", "seconds"}, leaving out the
ops of other families. cli/bench/tensor explains the names. Like ours, a run allocates its result and
waits for it.
"""

import argparse
import importlib
import json
import os
import re
import sys
from types import ModuleType
from typing import Any

from timing import Run, median_seconds

DTYPES = {"f32": "float32", "f16": "float16", "bf16": "bfloat16", "i32": "int32", "i64": "int64"}
UNARY = {"neg", "abs", "relu", "exp", "log", "sqrt", "tanh", "sigmoid"}
BINARY = {"add", "sub", "mul", "div"}
REDUCTIONS = {"sum": "sum", "mean": "mean", "max": "amax", "min": "amin"}
OTHERS = {"gelu", "softmax", "log_softmax", "layer_norm", "rms_norm", "transpose", "cast", "matmul"}
LAYERS = {"topk", "rope", "int8_round_trip", "add_rms_norm", "swiglu", "bias_gelu"}

# The switches that hold each library to one of our levels.
SWITCHES = ("ATEN_CPU_CAPABILITY", "OPENBLAS_CORETYPE", "MKL_ENABLE_INSTRUCTIONS", "ONEDNN_MAX_CPU_ISA")
LEVELS = {
    "portable": ("default", "Nehalem", "SSE4_2", "SSE41"),
    "avx2": ("avx2", "Haswell", "AVX2", "AVX2"),
    "avx512": ("avx512", "SkylakeX", "AVX512", "AVX512_CORE"),
}


def load_torch(level: str, threads: int) -> ModuleType:
    """The libraries read their settings when they are imported."""
    os.environ.pop("OPENBLAS_L2_SIZE", None)
    os.environ.update(zip(SWITCHES, LEVELS[level], strict=True))
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[name] = str(threads)
    return importlib.import_module("torch")


def dims(text: str) -> list[int]:
    return [int(dim) for dim in text.split("x")]


def operands(torch: ModuleType, op: str, device: str) -> list[Any]:
    name, dtype, shape_text, *option = op.split("/")
    shapes = [dims(shape_text)]
    if name == "matmul":
        *batch, m, k, n = shapes[0]
        shapes = [[*batch, m, k], [*batch, k, n]]
    elif name == "conv2d":
        out, *kernel = dims(option[0])
        shapes.append([out, shapes[0][1], *kernel])
    elif name == "attention":
        shapes += [[shapes[0][0], *dims(option[0].removeprefix("kv")), shapes[0][3]]] * 2
    elif name in BINARY:
        shapes.append(dims(option[0] if option else shape_text))
    elif name in LAYERS:
        shape = shapes[0]
        angles = [*shape[-2:-1], shape[-1] // 2]
        others = {
            "rope": [angles, angles],
            "add_rms_norm": [shape, shape[-1:]],
            "swiglu": [shape],
            "bias_gelu": [shape[-1:]],
        }
        shapes += others.get(name, [])
    elif name.endswith("_norm"):
        shapes += [shapes[0][-1:]] * (2 if name == "layer_norm" else 1)
    low = 0 if name in ("log", "sqrt") else -2
    values = [torch.empty(shape, device=device).uniform_(low, 2) for shape in shapes]
    if dtype.startswith("i"):
        values = [(each * 64).floor() * 2 + 1 for each in values]  # PyTorch refuses to divide by zero.
    return [each.to(getattr(torch, DTYPES[dtype])) for each in values]


def layer_run(torch: ModuleType, name: str, option: list[str], inputs: list[Any]) -> Run:
    """The eager calls that a model would make. As there, RoPE's caches have the type of its input."""
    x, functional = inputs[0], torch.nn.functional

    def rope() -> object:
        (a, b), (cos, sin) = x.chunk(2, -1), inputs[1:]
        return torch.cat((torch.addcmul(a * cos, b, sin, value=-1), torch.addcmul(b * cos, a, sin)), -1)

    def int8_round_trip() -> object:
        scale = x.abs().amax(-1, keepdim=True) / 127
        return (x / scale).round_().to(torch.int8) * scale

    runs: dict[str, Run] = {
        "topk": lambda: x.topk(int(option[0].removeprefix("k"))),
        "rope": rope,
        "int8_round_trip": int8_round_trip,
        "add_rms_norm": lambda: functional.rms_norm(x + inputs[1], x.shape[-1:], inputs[2], 1e-5),
        "swiglu": lambda: functional.silu(x).mul_(inputs[1]),
        "bias_gelu": lambda: functional.gelu(x + inputs[1], approximate="tanh"),
    }
    return runs[name]


def torch_run(torch: ModuleType, op: str, inputs: list[Any]) -> Run:
    name, _, _, *option = op.split("/")
    if name in LAYERS:
        return layer_run(torch, name, option, inputs)
    x, functional = inputs[0], torch.nn.functional
    axis = int(option[0].removeprefix("axis")) if option and option[0].startswith("axis") else None
    function, arguments = getattr(torch, REDUCTIONS.get(name, name), None), inputs
    keywords: dict[str, object] = {}
    if name == "transpose":
        axes = tuple(reversed(range(x.dim())))
        return lambda: x.permute(axes).contiguous()
    if name == "cast":
        function, arguments = x.to, [getattr(torch, DTYPES[option[0]])]
    elif name == "conv2d":
        torch.backends.cudnn.benchmark, torch.backends.cudnn.allow_tf32 = True, False
        function, arguments = functional.conv2d, [*inputs, None, *map(int, re.findall(r"\d+", option[1]))]
    elif name == "attention":
        function = functional.scaled_dot_product_attention
        keywords = {"is_causal": "causal" in option, "enable_gqa": inputs[1].shape[1] != x.shape[1]}
    elif name == "gelu":
        function, keywords = functional.gelu, {"approximate": "tanh"}
    elif name.endswith("_norm"):
        function, arguments, keywords = (
            getattr(functional, name),
            [x, x.shape[-1:], *inputs[1:]],
            {"eps": 1e-5},
        )
    elif name.endswith("softmax"):
        arguments = [x, -1 if axis is None else axis]
    elif name in REDUCTIONS:
        arguments = [x] if axis is None else [x, axis]
        keywords = {"dtype": x.dtype} if name == "sum" else {}
    elif name == "div" and not x.is_floating_point():
        keywords = {"rounding_mode": "trunc"}
    call: Any = function
    return lambda: call(*arguments, **keywords)


def peers_of(torch: ModuleType, op: str, device: str) -> dict[str, Run]:
    inputs = operands(torch, op, device)
    run, name = torch_run(torch, op, inputs), f"PyTorch {torch.__version__.split('+')[0]}"
    if device == "cuda":
        if op.startswith("matmul/i"):  # PyTorch has no integer matmul there.
            return {}
        return {name: lambda: (run(), torch.cuda.synchronize())}
    if not op.startswith("matmul/f32/"):
        return {name: run}
    numpy = importlib.import_module("numpy")
    a, b = (each.numpy() for each in inputs)
    return {name: run, f"NumPy {numpy.__version__}": lambda: a @ b}


def bootstrap_stand_ins(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One DGEMM of 750^3 on one core is estimated to take as long as a bootstrap of TFHE-rs."""
    numpy = importlib.import_module("numpy")
    a, b, c = numpy.random.default_rng(1).random((3, 750, 750))
    seconds = median_seconds(lambda: numpy.matmul(a, b, out=c))
    peer = f"a stand-in for TFHE-rs: DGEMM of 750^3, NumPy {numpy.__version__}"
    return [row | {"peer": peer, "seconds": seconds * row["size"]} for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--level", choices=LEVELS, required=True, help="one that the processor has")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    known = UNARY | BINARY | REDUCTIONS.keys() | OTHERS | LAYERS | {"conv2d", "attention"}
    wanted = json.load(sys.stdin)
    rows = [row for row in wanted if row["op"].split("/")[0] in known]
    one_core = options.device == "cpu" and options.threads == 1
    bootstraps = [row for row in wanted if one_core and row["op"] == "tfhe/bootstrap/918/fft"]
    if not rows and not bootstraps:
        print("[]")
        return
    torch = load_torch(options.level, options.threads)
    figures = [
        {"op": row["op"], "size": row["size"], "peer": peer, "seconds": median_seconds(run)}
        for row in rows
        for peer, run in peers_of(torch, row["op"], options.device).items()
    ]
    if bootstraps:
        figures += bootstrap_stand_ins(bootstraps)
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
