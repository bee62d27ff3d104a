"""Times c-kzg, on one core, on the blob and cell rows of `luxgpu bench`.

usage: kzg_peers.py BUILD

Reads a JSON list of {"op", "size"} and prints a list of {"op", "size", "peer", "seconds"}, leaving out the
ops of other families. The library in BUILD makes a setup from a known tau, so no vectors are needed.
"""

import ctypes
import functools
import importlib
import importlib.metadata
import importlib.util
import json
import os
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import Run, median_seconds

R = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001
ELEMENTS, G2_POINTS, CELLS = 4096, 65, 128
PRECOMPUTE = 8  # for proofs of cells: a table of 96 MiB, like ours
# Each LuxGroup with its compressed generator.
G1 = (0, "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb")
G2 = (
    4,
    "93e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"
    "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
)


def multiples(generator: tuple[int, str], scalars: list[int]) -> list[str]:
    """Compressed, in hexadecimal."""
    lux = importlib.import_module("lux")
    zcash_compressed, plain = 3, 0
    group, base = generator[0], bytes.fromhex(generator[1])
    out = bytearray(len(base) * len(scalars))
    cpu = ctypes.c_void_p(lux.library().lux_gpu_create_with_backend(lux.CPU))
    factors = lux.Scalars(lux.host_buffer(b"".join(k.to_bytes(32, "little") for k in scalars)), plain)
    points, results = (lux.Points(lux.host_buffer(each), zcash_compressed) for each in (base, out))
    lux.call("lux_points_mul_fixed", cpu, group, points, factors, len(scalars), results, None)
    lux.library().lux_gpu_destroy(cpu)
    return [out[at : at + len(base)].hex() for at in range(0, len(out), len(base))]


def setup_text() -> str:
    tau, root = random.Random(1).randrange(R), pow(7, (R - 1) // ELEMENTS, R)
    powers = [pow(tau, i, R) for i in range(ELEMENTS)]
    scale = (pow(tau, ELEMENTS, R) - 1) * pow(ELEMENTS, -1, R)
    lagrange = [scale * x * pow(tau - x, -1, R) % R for x in (pow(root, i, R) for i in range(ELEMENTS))]
    points = multiples(G1, lagrange) + multiples(G2, powers[:G2_POINTS]) + multiples(G1, powers)
    return "\n".join([str(ELEMENTS), str(G2_POINTS), *points, ""])


class Peer:
    """c-kzg with a setup, and its results for random blobs, which are made once."""

    def __init__(self, path: Path) -> None:
        self.ckzg: Any = importlib.import_module("ckzg")
        self.path = str(path)
        self.setup = functools.cache(self.load)
        self.proved = functools.cache(self._proved)
        self.extended = functools.cache(self._extended)

    def load(self, precompute: int = 0) -> object:
        return self.ckzg.load_trusted_setup(self.path, precompute)

    def _proved(self, index: int) -> tuple[bytes, bytes, bytes]:
        """A blob, its commitment and its proof."""
        elements = random.Random(index)
        blob = b"".join(elements.randrange(R).to_bytes(32) for _ in range(ELEMENTS))
        commitment = self.ckzg.blob_to_kzg_commitment(blob, self.setup())
        return blob, commitment, self.ckzg.compute_blob_kzg_proof(blob, commitment, self.setup())

    def _extended(self, index: int) -> list[tuple[bytes, int, bytes, bytes]]:
        """Each cell of that blob, between its commitment and index and its proof."""
        blob, commitment, _ = self.proved(index)
        cells, proofs = self.ckzg.compute_cells_and_kzg_proofs(blob, self.setup(PRECOMPUTE))
        return [(commitment, i, cells[i], proofs[i]) for i in range(CELLS)]

    def run(self, function: str, *arguments: object, precompute: int = 0) -> Run:
        """A verification must succeed."""
        setup = self.setup(precompute) if precompute else self.setup()
        run: Run = functools.partial(getattr(self.ckzg, function), *arguments, setup)
        if run() is False:
            sys.exit(f"kzg_peers.py: {function} refuses a valid proof")
        return run


Z = (R // 3).to_bytes(32)


def verifying_point(peer: Peer) -> Run:
    blob, commitment, _ = peer.proved(0)
    proof, y = peer.ckzg.compute_kzg_proof(blob, Z, peer.setup())
    return peer.run("verify_kzg_proof", commitment, Z, y, proof)


def verifying_blobs(peer: Peer, size: int) -> Run:
    columns = zip(*map(peer.proved, range(size)), strict=True)
    return peer.run("verify_blob_kzg_proof_batch", *map(b"".join, columns))


def recovering(peer: Peer) -> Run:
    _, indices, cells, _ = map(list, zip(*peer.extended(0)[1::2], strict=True))
    return peer.run("recover_cells_and_kzg_proofs", indices, cells, precompute=PRECOMPUTE)


def verifying_cells(peer: Peer, blobs: int, columns: int, calls: int = 1) -> Run:
    """Each call takes the last columns of the blobs."""
    cells = [cell for blob in range(blobs) for cell in peer.extended(blob)[-columns:]]
    run = peer.run("verify_cell_kzg_proof_batch", *map(list, zip(*cells, strict=True)))
    return lambda: [run() for _ in range(calls)]


# Where c-kzg takes one item a call, a row's time is that of one call times the row's size.
PER_ITEM: dict[str, Callable[[Peer], Run]] = {
    "blob/setup": lambda peer: peer.load,
    "blob/setup_prepared": lambda peer: peer.load,
    "blob/commit": lambda peer: peer.run("blob_to_kzg_commitment", peer.proved(0)[0]),
    "blob/prove": lambda peer: peer.run("compute_blob_kzg_proof", *peer.proved(0)[:2]),
    "blob/prove_point": lambda peer: peer.run("compute_kzg_proof", peer.proved(0)[0], Z),
    "blob/verify_bad": lambda peer: peer.run("verify_blob_kzg_proof", *peer.proved(0)),
    "blob/verify_point": verifying_point,
    "blob/verify_point_bad": verifying_point,
    "blob/verify_point_batch": verifying_point,
    "cell/setup_prepared": lambda peer: functools.partial(peer.load, PRECOMPUTE),
    "cell/extend": lambda peer: peer.run("compute_cells", peer.proved(0)[0]),
    "cell/prove": lambda peer: peer.run(
        "compute_cells_and_kzg_proofs", peer.proved(0)[0], precompute=PRECOMPUTE
    ),
    "cell/recover": recovering,
    "cell/verify_rows": lambda peer: verifying_cells(peer, 1, CELLS),
    "cell/verify_cells": lambda peer: verifying_cells(peer, 1, 1, CELLS),
}
PER_BATCH: dict[str, Callable[[Peer, int], Run]] = {
    "blob/verify": verifying_blobs,
    "blob/verify_batch": verifying_blobs,
    "cell/verify_one_column": lambda peer, size: verifying_cells(peer, size, 1),
    "cell/verify_columns": lambda peer, size: verifying_cells(peer, size, 1, CELLS),
    "cell/verify_all": lambda peer, size: verifying_cells(peer, size, CELLS),
}


def figures(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    name = f"c-kzg {importlib.metadata.version('ckzg')}, one core"
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "trusted_setup.txt"
        path.write_text(setup_text())
        peer = Peer(path)

        @functools.cache
        def one_item(op: str) -> float:
            return median_seconds(PER_ITEM[op](peer))

        def seconds(op: str, size: int) -> float:
            return one_item(op) * size if op in PER_ITEM else median_seconds(PER_BATCH[op](peer, size))

        return [row | {"peer": name, "seconds": seconds(**row)} for row in rows]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.environ["LUX_BUILD"] = sys.argv[1]
    sys.path.append(str(Path(__file__).resolve().parent.parent / "tests/python"))
    rows = [row for row in json.load(sys.stdin) if row["op"] in PER_ITEM | PER_BATCH]
    if rows and importlib.util.find_spec("ckzg") is None:
        print(f"\n{sys.executable} has no ckzg, so c-kzg is not timed.", file=sys.stderr)
        rows = []
    print(json.dumps(figures(rows) if rows else [], indent=2))


if __name__ == "__main__":
    main()
