"""py_ecc judges the proofs of examples/groth16."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import lux

Record = dict[str, Any]


def run(*arguments: object, target: str = "portable") -> subprocess.CompletedProcess[str]:
    place = (
        {"LUX_GPU_BACKEND": "cuda"}
        if target == "cuda"
        else {"LUX_GPU_BACKEND": "cpu", "LUX_GPU_CPU_LEVEL": target}
    )
    program = Path(os.environ.get("LUX_BUILD", "build")) / "bin/groth16"
    return subprocess.run(
        [program, *map(str, arguments)], env=os.environ | place, capture_output=True, text=True, check=False
    )


def decode(text: str) -> tuple[Any, ...]:
    """A point of either subgroup, from the encoding of EIP-196 or EIP-197."""
    curve = lux.oracle("py_ecc.optimized_bn128")
    words = [int(text[i : i + 64], 16) for i in range(0, len(text), 64)]
    if len(words) == 2:
        point, b = (curve.FQ(words[0]), curve.FQ(words[1]), curve.FQ.one()), curve.b
    else:
        point, b = (
            (curve.FQ2([words[1], words[0]]), curve.FQ2([words[3], words[2]]), curve.FQ2.one()),
            curve.b2,
        )
    assert curve.is_on_curve(point, b)
    assert curve.is_inf(curve.multiply(point, curve.curve_order))
    return point


def py_ecc_accepts(record: Record, proof: Record) -> bool:
    curve = lux.oracle("py_ecc.optimized_bn128")
    statement = decode(record["input_points"][0])
    for value, point in zip(record["inputs"], record["input_points"][1:], strict=True):
        statement = curve.add(statement, curve.multiply(decode(point), int(value, 16)))
    product = curve.FQ12.one()
    for p, q in (
        (curve.neg(decode(proof["a"])), proof["b"]),
        (decode(record["alpha"]), record["beta"]),
        (statement, record["gamma"]),
        (decode(proof["c"]), record["delta"]),
    ):
        product *= curve.pairing(decode(q), p, final_exponentiate=False)
    return bool(curve.final_exponentiate(product) == curve.FQ12.one())


def record_of(status: int, *arguments: object, target: str = "avx512") -> Record:
    """What the program writes in a run that ends with `status`."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "proofs.json"
        result = run("--out", path, *arguments, target=target)
        assert result.returncode == status, result
        record: Record = json.loads(path.read_text())
    return record


class Proofs(lux.OnTarget):
    def test_py_ecc_accepts_a_proof(self) -> None:
        size = 2**20 if self.target == "cuda" else 40_000 if lux.LONG_TESTS else 1000
        record = record_of(0, "--constraints", size, "--proofs", 1, target=self.target)
        self.assertTrue(py_ecc_accepts(record, record["proofs"][0]))

    def test_the_smallest_circuits_and_the_ends_of_a_domain(self) -> None:
        for size in (4, 5, 6, 64, 65):
            result = run("--constraints", size, "--proofs", 2, target=self.target)
            self.assertEqual(result.returncode, 0, result)
            self.assertIn("2 of 2 proofs verify", result.stdout)


class Rejections(unittest.TestCase):
    def test_an_altered_proof_or_input(self) -> None:
        record = record_of(0, "--constraints", 33_000, "--proofs", 2)
        first, second = record["proofs"]
        self.assertTrue(py_ecc_accepts(record, second))
        # The two proofs of one witness share no point, since each is blinded afresh.
        for part in "abc":
            self.assertFalse(py_ecc_accepts(record, first | {part: second[part]}), part)
        for i, value in enumerate(record["inputs"]):
            inputs = list(record["inputs"])
            inputs[i] = f"{int(value, 16) + 1:064x}"
            self.assertFalse(py_ecc_accepts(record | {"inputs": inputs}, first), i)

    def test_an_unsatisfied_witness(self) -> None:
        record = record_of(1, "--constraints", 100, "--proofs", 1, "--spoil", 50)
        self.assertFalse(py_ecc_accepts(record, record["proofs"][0]))
        for wire in range(10):
            result = run("--constraints", 10, "--proofs", 1, "--spoil", wire)
            self.assertEqual(result.returncode, 1, result)

    def test_bad_options(self) -> None:
        for arguments, text in (
            (("--constraints", 3), "--constraints takes a number from 4"),
            (("--constraints", "2^20"), "--constraints takes"),
            (("--proofs",), "--proofs takes"),
            (("--constraints", 10, "--spoil", 10), "--spoil"),
            (("--size", 10), "no option --size"),
            (("--out", ""), "cannot write"),
        ):
            result = run(*arguments)
            self.assertEqual(result.returncode, 2, result)
            self.assertIn(text, result.stderr)


if __name__ == "__main__":
    lux.main()
