"""int8 products by cuBLASLt's heuristic. On an H100, torch._int_mm gets a much slower kernel."""

import ctypes
import functools
from collections.abc import Callable
from ctypes import byref, c_int, c_int64, c_size_t, c_void_p
from typing import Any

import torch

Tensor = Any

INT8, INT32, COMPUTE_INT32 = 3, 10, 72
TRANSPOSE_FIRST, MOST_WORKSPACE = 3, 1  # attributes of an operation, and of a preference
WORKSPACE_BYTES = 32 << 20


@functools.cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL(f"libcublasLt.so.{torch.version.cuda.split('.')[0]}")  # PyTorch has loaded it.


def call(name: str, *arguments: object) -> None:
    if status := getattr(library(), f"cublasLt{name}")(*arguments):
        raise RuntimeError(f"cublasLt{name} gave status {status}")


def create(name: str, *arguments: object) -> c_void_p:
    handle = c_void_p()
    call(f"{name}Create", byref(handle), *arguments)
    return handle


@functools.cache
def plan(m: int, n: int, k: int) -> Callable[[Tensor, Tensor], Tensor]:
    """cuBLASLt is column-major, so its first operand is our second."""
    handle, preference = create(""), create("MatmulPreference")
    operation = create("MatmulDesc", COMPUTE_INT32, INT32)
    call("MatmulDescSetAttribute", operation, TRANSPOSE_FIRST, byref(c_int(1)), c_size_t(4))
    room = c_size_t(WORKSPACE_BYTES)
    call("MatmulPreferenceSetAttribute", preference, MOST_WORKSPACE, byref(room), c_size_t(8))
    of_b, of_a, of_c = (
        create("MatrixLayout", dtype, c_int64(rows), c_int64(columns), c_int64(rows))
        for dtype, rows, columns in [(INT8, k, n), (INT8, k, m), (INT32, n, m)]
    )
    choice, found = (c_int64 * 12)(), c_int()  # A heuristic's result starts with its algorithm.
    call(
        "MatmulAlgoGetHeuristic",
        handle,
        operation,
        of_b,
        of_a,
        of_c,
        of_c,
        preference,
        1,
        choice,
        byref(found),
    )
    workspace = torch.empty(WORKSPACE_BYTES, dtype=torch.int8, device="cuda")

    def multiply(a: Tensor, b: Tensor) -> Tensor:
        c = torch.empty(m, n, dtype=torch.int32, device="cuda")
        at_a, at_b, at_c, spare = (c_void_p(each.data_ptr()) for each in (a, b, c, workspace))
        terms = byref(c_int(1)), at_b, of_b, at_a, of_a, byref(c_int(0)), at_c, of_c, at_c, of_c
        stream = c_void_p(torch.cuda.current_stream().cuda_stream)
        call("Matmul", handle, operation, *terms, choice, spare, room, stream)
        return c

    return multiply


def matmul(a: Tensor, b: Tensor) -> Tensor:
    """`b` is column-major."""
    return plan(a.shape[0], b.shape[1], a.shape[1])(a, b)
