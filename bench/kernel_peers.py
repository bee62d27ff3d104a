"""What a PyTorch user would write for each row of bench_kernels.

A row's name is op/type/shape/option/..., and PEERS has a function for each op.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cublas_int8
import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

Tensor = Any

DTYPES = {
    "f32": torch.float32,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "i8": torch.int8,
    "e4m3": torch.float8_e4m3fn,
}
EPS = 1e-5


@dataclass(frozen=True)
class Operand:
    shape: list[int]
    dtype: Any
    column_major: bool = False


@dataclass(frozen=True)
class Peer:
    function: Callable[..., object]
    operands: list[Operand]
    compiles: bool = True  # False where torch.compile would only call what eager calls


@dataclass(frozen=True)
class Row:
    dtype: Any
    dims: list[int]
    options: list[str]

    @property
    def array(self) -> Operand:
        return Operand(self.dims, self.dtype)

    @property
    def vector(self) -> Operand:
        return Operand(self.dims[-1:], self.dtype)


def layer_norm(x: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
    return functional.layer_norm(x, gamma.shape, gamma, beta, EPS)


def rms_norm(x: Tensor, gamma: Tensor) -> Tensor:
    return functional.rms_norm(x, gamma.shape, gamma, EPS)


def add_rms_norm(x: Tensor, residual: Tensor, gamma: Tensor) -> Tensor:
    total = x + residual
    return total, rms_norm(total, gamma)


def bias_gelu(x: Tensor, bias: Tensor) -> Tensor:
    return functional.gelu(x + bias, approximate="tanh")


def quantize_int8(x: Tensor) -> Tensor:
    scale = x.abs().amax(-1, keepdim=True).float() / 127
    return (x / scale).round().to(torch.int8), scale


def dequantize_int8(row: Row) -> Peer:
    dtype = row.dtype
    operands = [Operand(row.dims, torch.int8), Operand([row.dims[0], 1], torch.float32)]
    return Peer(lambda levels, scale: (levels * scale).to(dtype), operands)


def apply_rope(row: Row) -> Peer:
    def rotated(heads: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        x, y = heads.chunk(2, -1)
        return torch.cat((x * cos - y * sin, y * cos + x * sin), -1).to(heads.dtype)

    seq, dim = 2048, 128
    tokens, width = row.dims
    heads = Operand([tokens // seq, width // 2 // dim, seq, dim], row.dtype)
    cache = Operand([seq, dim // 2], torch.float32)
    return Peer(lambda q, k, *angles: (rotated(q, *angles), rotated(k, *angles)), [heads] * 2 + [cache] * 2)


def topk(row: Row) -> Peer:
    k = int(row.options[0].removeprefix("k"))
    return Peer(lambda x: x.topk(k), [row.array], compiles=False)


def gemm(row: Row) -> Peer | None:
    """Bytes go to cuBLASLt as it wants them, converted and with B transposed, and that is not timed."""
    m, n, k = row.dims
    operands = [Operand([m, k], row.dtype), Operand([k, n], row.dtype, column_major=row.dtype.itemsize == 1)]
    if row.dtype.itemsize > 1:
        return Peer(torch.matmul, operands, compiles=False)
    if m <= 16 or n % 16 or k % 16:
        return None
    if row.dtype == torch.int8:
        return Peer(cublas_int8.matmul, operands, compiles=False)
    scales = [Operand([], torch.float32)] * 2
    return Peer(lambda *all: torch._scaled_mm(*all, out_dtype=torch.half), operands + scales, compiles=False)


def conv2d(row: Row) -> Peer:
    out, *kernel = map(int, row.options[0].split("x"))
    settings = [int(each) for each in re.findall(r"\d+", row.options[1])]
    operands = [row.array, Operand([out, row.dims[1], *kernel], row.dtype)]
    return Peer(lambda x, weight: functional.conv2d(x, weight, None, *settings), operands, compiles=False)


def attention(row: Row) -> Peer:
    """The first backend that takes the shape: cuDNN is the fastest for 16-bit floats."""
    batch, heads, _, dim = row.dims
    key_heads, keys = map(int, row.options[0].removeprefix("kv").split("x"))
    settings = {"is_causal": "causal" in row.options, "enable_gqa": key_heads != heads}
    backends = [SDPBackend.CUDNN_ATTENTION, SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION]

    def attend(*operands: Tensor) -> Tensor:
        with sdpa_kernel(backends, set_priority=True):
            return functional.scaled_dot_product_attention(*operands, **settings)

    return Peer(attend, [row.array] + [Operand([batch, key_heads, keys, dim], row.dtype)] * 2, compiles=False)


PEERS: dict[str, Callable[[Row], Peer | None]] = {
    "relu": lambda row: Peer(lambda x: x.relu(), [row.array]),
    "sigmoid": lambda row: Peer(lambda x: x.sigmoid(), [row.array]),
    "vector_add": lambda row: Peer(lambda a, b: a + b, [row.array] * 2),
    "transpose": lambda row: Peer(lambda x: x.t().contiguous(), [row.array]),
    "swiglu": lambda row: Peer(lambda gate, up: functional.silu(gate) * up, [row.array] * 2),
    "bias_gelu": lambda row: Peer(bias_gelu, [row.array, row.vector]),
    "softmax": lambda row: Peer(lambda x: x.softmax(-1), [row.array]),
    "layer_norm": lambda row: Peer(layer_norm, [row.array, row.vector, row.vector]),
    "rms_norm": lambda row: Peer(rms_norm, [row.array, row.vector]),
    "add_rms_norm": lambda row: Peer(add_rms_norm, [row.array, row.array, row.vector]),
    "quantize_int8": lambda row: Peer(quantize_int8, [row.array]),
    "dequantize_int8": dequantize_int8,
    "apply_rope": apply_rope,
    "topk": topk,
    "gemm": gemm,
    "conv2d": conv2d,
    "attention": attention,
}


def peer_of(name: str) -> Peer | None:
    op, dtype, shape, *options = name.split("/")
    if op not in PEERS:
        return None
    return PEERS[op](Row(DTYPES[dtype], [int(dim) for dim in shape.split("x")], options))
