"""EIP-7594's calls against c-kzg, on the vectors' blobs and on random, degenerate and corrupted input."""

import ctypes
import functools
import itertools
import random
import struct
from collections.abc import Sequence
from typing import NamedTuple

import lux
import mainnet
from mainnet import ELEMENTS, R, ckzg, random_blob

CELLS, CELL_BYTES, POINT_BYTES = 128, 2048, 48
BLOBS, RUNS = (12, 600) if lux.LONG_TESTS else (2, 60)
INFINITY = b"\xc0".ljust(POINT_BYTES, b"\0")


class Runs(ctypes.Structure):
    _fields_ = (("offsets", lux.Buffer), ("each", ctypes.c_size_t))


class Cell(NamedTuple):
    commitment: bytes
    column: int
    values: bytes
    proof: bytes


Run = Sequence[Cell]


def integers(values: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(values)}Q", *values)


def flattened(runs: Sequence[Run]) -> tuple[bytes, bytes, bytes, bytes, Runs]:
    """A Cell's four fields as arrays, and where the runs begin."""
    commitments, columns, values, proofs = zip(*itertools.chain(*runs), strict=True)
    offsets = lux.host_buffer(integers([0, *itertools.accumulate(map(len, runs))]))
    return b"".join(commitments), integers(columns), b"".join(values), b"".join(proofs), Runs(offsets)


class Field(list[object]):
    """c-kzg takes lists, and its results are kept by their arguments."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))


def fields(run: Run) -> list[Field]:
    return [Field(cell[i] for cell in run) for i in range(len(Cell._fields))]


@functools.cache
def cells_of(blob: bytes) -> list[Cell]:
    commitment = ckzg("blob_to_kzg_commitment", blob)
    values, proofs = ckzg("compute_cells_and_kzg_proofs", blob)
    return [Cell(commitment, i, values[i], proofs[i]) for i in range(CELLS)]


@functools.cache
def degenerate_blobs() -> list[bytes]:
    """Zero, a constant, X^64 + X, one element, and one cell."""
    root = pow(7, (R - 1) // ELEMENTS, R)
    points = [pow(root, int(f"{i:012b}"[::-1], 2), R) for i in range(ELEMENTS)]
    values = [[], [R - 1] * ELEMENTS, [(pow(x, 64, R) + x) % R for x in points], [0, 1], [2] * 64]
    return [b"".join(v.to_bytes(32) for v in each).ljust(32 * ELEMENTS, b"\0") for each in values]


def with_element(cell: Cell, choices: random.Random, value: int) -> Cell:
    at = 32 * choices.randrange(CELL_BYTES // 32)
    return cell._replace(values=cell.values[:at] + value.to_bytes(32) + cell.values[at + 32 :])


def corrupted(cell: Cell, other: Cell, choices: random.Random) -> Cell:
    def point(own: bytes, others: bytes) -> bytes:
        flipped = (int.from_bytes(own) ^ 1 << choices.randrange(8 * POINT_BYTES)).to_bytes(POINT_BYTES)
        return choices.choice(
            [others, flipped, INFINITY, bytes([own[0] ^ 0x20]) + own[1:], bytes(POINT_BYTES)]
        )

    raised = (int.from_bytes(cell.values[:32]) + R).to_bytes(32) + cell.values[32:]
    return choices.choice(
        [
            cell._replace(commitment=point(cell.commitment, other.commitment)),
            cell._replace(proof=point(cell.proof, other.proof)),
            cell._replace(column=choices.choice([cell.column ^ 1, other.column])),
            cell._replace(column=cell.column + choices.choice([CELLS, 2**32, 2**63])),
            cell._replace(values=choices.choice([other.values, raised])),
            with_element(cell, choices, choices.choice([0, R - 1, R, 2**256 - 1])),
        ]
    )


class Cells(mainnet.WithSetup):
    def check_computed(self, blobs: Sequence[bytes]) -> None:
        cells, proofs = (bytearray(len(blobs) * CELLS * size) for size in (CELL_BYTES, POINT_BYTES))
        call = functools.partial(
            self.call, "lux_eth_compute_cells_and_kzg_proofs", self.setup, b"".join(blobs), len(blobs)
        )
        expected = [ckzg("compute_cells_and_kzg_proofs", blob) for blob in blobs]
        if None in expected:
            with self.assertRaisesRegex(lux.Error, rf"blobs\[{expected.index(None)}\]"):
                call(cells, proofs, None)
            return
        call(cells, proofs, None)
        self.assertTrue(cells == b"".join(itertools.chain(*(each[0] for each in expected))))
        self.assertTrue(proofs == b"".join(itertools.chain(*(each[1] for each in expected))))

    def check_verdicts(self, runs: Sequence[Run]) -> set[bool | None]:
        expected = [ckzg("verify_cell_kzg_proof_batch", *fields(run)) for run in runs]
        verdicts = bytearray(b"\xaa" * len(runs))
        self.call(
            "lux_eth_verify_cell_kzg_proof_batch", self.setup, *flattened(runs), len(runs), verdicts, None
        )
        self.assertEqual(verdicts, bytes(each is True for each in expected))
        return set(expected)

    def check_recovered(self, runs: Sequence[Run]) -> list[bool]:
        _, columns, values, _, offsets = flattened(runs)
        sizes = (CELLS * CELL_BYTES, CELLS * POINT_BYTES, 1)
        outputs = [bytearray(b"\xaa" * len(runs) * size) for size in sizes]
        function = "recover_cells_and_kzg_proofs"
        self.call(f"lux_eth_{function}", self.setup, columns, values, offsets, len(runs), *outputs, None)
        for i, run in enumerate(runs):
            result = ckzg(function, *fields(run)[1:3])
            expected = [*map(b"".join, result), b"\1"] if result else list(map(bytes, sizes))
            found = [each[i * size : (i + 1) * size] for each, size in zip(outputs, sizes, strict=True)]
            self.assertTrue(found == expected, f"blob {i}")
        return list(map(bool, outputs[2]))

    def test_the_vectors_blobs(self) -> None:
        paths = sorted(lux.vector_path("kzg4844/blobs").iterdir())
        blobs = [bytes.fromhex(path.read_text().strip()[2:]) for path in paths]
        whole = [blob for blob in blobs if len(blob) == 32 * ELEMENTS]
        valid = [blob for blob in whole if ckzg("compute_cells", blob) is not None]
        self.assertLess(len(valid), len(whole))
        self.check_computed(valid)
        for blob in set(whole) - set(valid):
            self.check_computed([valid[0], blob])

    def test_random_and_degenerate_blobs(self) -> None:
        self.check_computed([*map(random_blob, range(BLOBS)), *degenerate_blobs()])

    def test_verdicts(self) -> None:
        choices = random.Random(1)
        rows = [cells_of(blob) for blob in [*map(random_blob, range(BLOBS)), *degenerate_blobs()]]
        everything = list(itertools.chain(*rows))
        good: list[Run] = [rows[0], [], *([row[column] for row in rows] for column in (0, 64, 127))]
        good += [choices.choices(everything, k=choices.choice([1, 1, 2, 9])) for _ in range(RUNS)]
        self.assertEqual(self.check_verdicts(good), {True})

        mixed = [list(run) for run in good]
        for run in mixed:
            if run and choices.randrange(4) != 0:
                at = choices.randrange(len(run))
                run[at] = corrupted(run[at], choices.choice(everything), choices)
        self.assertEqual(self.check_verdicts(mixed), {True, False, None})

    def test_recovery(self) -> None:
        choices = random.Random(2)
        row, low = cells_of(random_blob(0)), cells_of(degenerate_blobs()[2])

        def some(count: int) -> list[Cell]:
            return sorted(choices.sample(row, count))

        def inconsistent(count: int) -> list[Cell]:
            *rest, last = some(count)
            return [*rest, with_element(last, choices, 5)]

        good = [row[64:], low[64:], some(64), inconsistent(65), inconsistent(128)]
        if lux.LONG_TESTS:
            good += [
                row,
                row[:64],
                *(make(count) for count in range(64, 128, 3) for make in (some, inconsistent)),
            ]
        bad = [
            [],
            row[:63],
            [*row, row[-1]],
            [*row[:64], row[63]],
            [row[64], *row[:64]],
            [*row[:64], row[0]._replace(column=CELLS)],
            [*row[:64], with_element(row[64], choices, R)],
        ]
        mixed = [*good, *bad]
        choices.shuffle(mixed)
        self.assertEqual(self.check_recovered(mixed), [run in good for run in mixed])


if __name__ == "__main__":
    lux.main()
