"""Tensors, against NumPy and PyTorch."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lux_gpu as lux
from lux_gpu import tensor as T


def close(found: lux.Tensor, expected: Any) -> None:
    assert_allclose(found.numpy(), np.asarray(expected), rtol=2e-5, atol=2e-5, strict=True)


def test_making_and_reading(gpu: lux.Context) -> None:
    t = T.tensor([[1.5, 2], [3, 4]], gpu=gpu)
    assert (t.shape, t.ndim, t.size, t.dtype, len(t), t.gpu) == ((2, 2), 2, 4, "float32", 2, gpu)
    assert t.T.reshape(-1).astype("int32").numpy().tolist() == [1, 3, 2, 4]
    assert T.tensor([1.00390625], "bfloat16", gpu=gpu).item() == 1
    assert T.full((2, 1), 2**63 + 1, "uint64", gpu=gpu).numpy().tolist() == [[2**63 + 1]] * 2
    assert float(T.ones(3, gpu=gpu).sum()) == 3
    assert not T.zeros(1, "bool", gpu=gpu)
    for dtype in ("float16", "int8", "int64", "uint32", "bool"):
        array = np.arange(6).reshape(2, 3).astype(dtype).T
        assert_array_equal(T.tensor(array, gpu=gpu).to(lux.Context("cpu")), array, strict=True)


@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_operators_broadcast(gpu: lux.Context, random: np.random.Generator, op: Callable[..., Any]) -> None:
    a, b = random.uniform(1, 2, (3, 1, 5)).astype("f"), random.uniform(1, 2, (4, 1)).astype("f")
    x = T.tensor(a, gpu=gpu)
    close(op(x, T.tensor(b, gpu=gpu)), op(a, b))
    close(op(x, 3), op(a, 3))
    close(op(0.5, x), op(0.5, a))


def test_functions_and_reductions(gpu: lux.Context, random: np.random.Generator) -> None:
    torch = pytest.importorskip("torch")
    a = torch.from_numpy(random.normal(size=(3, 4, 5)).astype("f"))
    x = T.tensor(a, gpu=gpu)
    for name in ("exp", "tanh", "sigmoid", "relu", "__neg__", "__abs__"):
        close(getattr(x, name)(), getattr(a, name)())
    close(abs(x).sqrt().log(), a.abs().sqrt().log())
    close(x.gelu(), torch.nn.functional.gelu(a, approximate="tanh"))
    close(x @ x.reshape(3, 5, 4), a @ a.reshape(3, 5, 4))
    close(x.softmax(1), a.softmax(1))
    close(x.log_softmax(), a.log_softmax(-1))
    for name in ("sum", "mean", "max", "min"):
        for axis in (0, (0, -1), ()):
            close(getattr(x, name)(axis), getattr(a.numpy(), name)(axis))


def test_layers(gpu: lux.Context, random: np.random.Generator) -> None:
    torch = pytest.importorskip("torch")
    F = torch.nn.functional
    shapes = (2, 4, 6, 8), (2, 4, 6, 8), (8,), (3, 4, 3, 2), (6, 4)
    a, b, w, kernel, angles = (torch.from_numpy(random.normal(size=shape).astype("f")) for shape in shapes)
    x, y, weight = (T.tensor(each, gpu=gpu) for each in (a, b, w))
    close(T.layer_norm(x, weight, weight), F.layer_norm(a, (8,), w, w))
    close(T.rms_norm(x, eps=0.1), F.rms_norm(a, (8,), eps=0.1))
    close(T.swiglu(x, y), F.silu(a) * b)
    close(T.bias_gelu(x, weight), F.gelu(a + w, approximate="tanh"))
    close(T.conv2d(x, T.tensor(kernel, gpu=gpu), (2, 1), 1), F.conv2d(a, kernel, None, (2, 1), 1))
    close(T.attention(x, y, y, causal=True), F.scaled_dot_product_attention(a, b, b, is_causal=True))

    normed, total = T.add_rms_norm(x, y, weight)
    close(normed, F.rms_norm(a + b, (8,), w, 1e-5))
    close(total, a + b)
    values, indices = T.topk(x, 3)
    close(values, a.topk(3).values)
    close(indices, a.topk(3).indices.int())
    turned = torch.complex(a[..., :4], a[..., 4:]) * torch.polar(torch.ones(6, 4), angles)
    caches = T.tensor(angles.cos(), gpu=gpu), T.tensor(angles.sin(), gpu=gpu)
    close(T.rope(x, *caches), torch.cat([turned.real, turned.imag], -1))
    scale = a.abs().amax(-1, keepdim=True) / 127
    close(T.dequantize_int8(*T.quantize_int8(x)), (a / scale).round() * scale)


def test_dlpack_shares_memory_both_ways(gpu: lux.Context, torch_device: str) -> None:
    torch = pytest.importorskip("torch")
    for dtype in (torch.float32, torch.bfloat16, torch.int64):
        source = torch.arange(7, device=torch_device).to(dtype)[1:].reshape(2, 3)
        t = T.from_dlpack(source)
        assert t.gpu.backend == gpu.backend
        assert torch.from_dlpack(t).data_ptr() == source.data_ptr()
        view, expected = t.reshape(6), (source + source).flatten().clone()
        del source, t
        assert torch.equal(torch.from_dlpack(view + view), expected)


def test_numpy_gets_a_read_only_view() -> None:
    view = np.from_dlpack(T.ones(4, gpu=lux.Context("cpu")) * 2)
    assert view.tolist() == [2] * 4
    assert not view.flags.writeable


def test_misuse_raises(gpu: lux.Context) -> None:
    x, n = T.ones((2, 3), gpu=gpu), T.ones(3, "int32", gpu=gpu)
    cases: list[tuple[type[Exception], str, Callable[[], object]]] = [
        (ValueError, "b to have the type of a", lambda: x + n),
        (ValueError, r"\[2, 3\]", lambda: x @ x),
        (ValueError, "float type", n.exp),
        (ValueError, "axis", lambda: x.softmax(2)),
        (ValueError, "shape", lambda: x.reshape(4)),
        (ValueError, "shape", lambda: T.zeros((0, 3), gpu=gpu)),
        (ValueError, "ndim", lambda: T.zeros((1,) * 9, gpu=gpu)),
        (ValueError, "not one number", lambda: bool(x)),
        (ValueError, "int32 cannot hold", lambda: n + 2**31),
        (ValueError, "array must be contiguous", lambda: T.from_dlpack(np.ones((2, 3), "f").T)),
        (ValueError, "aligned", lambda: T.from_dlpack(np.frombuffer(bytearray(9), "f", 2, 1))),
        (TypeError, "must be an integer", lambda: n * 0.5),
        (TypeError, "float64", lambda: T.tensor(np.ones(3), gpu=gpu)),
        (TypeError, "types", lambda: T.from_dlpack(np.ones(3))),
        (TypeError, "unsupported operand", lambda: x - "1"),
        (TypeError, "unsupported operand", lambda: x - None),
        (TypeError, "weight must be a Tensor", lambda: T.rms_norm(x, np.ones(3))),
        (MemoryError, "lux_tensor_full", lambda: T.zeros(1 << 58, gpu=gpu)),
    ]
    for kind, text, call in cases:
        with pytest.raises(kind, match=text):
            call()
    assert (x + x).sum().item() == 12


def test_a_lazily_negated_view_keeps_its_sign() -> None:
    torch = pytest.importorskip("torch")
    assert lux.tensor.tensor(torch.tensor([1j, 2j]).conj().imag).numpy().tolist() == [-1, -2]
