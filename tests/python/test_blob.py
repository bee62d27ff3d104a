"""EIP-4844's calls against c-kzg, on random and corrupted input."""

import random
from collections.abc import Sequence

import lux
import mainnet
from mainnet import ELEMENTS, R, ckzg, random_blob

Item = tuple[bytes, ...]

BLOBS, CORRUPTIONS = (24, 600) if lux.LONG_TESTS else (3, 40)
OUTPUT_SIZES = {"blob_to_kzg_commitment": [48], "compute_kzg_proof": [48, 32], "compute_blob_kzg_proof": [48]}


def blob_claim(seed: int) -> Item:
    blob = random_blob(seed)
    commitment = ckzg("blob_to_kzg_commitment", blob)
    return blob, commitment, ckzg("compute_blob_kzg_proof", blob, commitment)


def point_of(seed: int) -> bytes:
    """Every other one lies in the domain."""
    choices = random.Random(seed)
    z = choices.randrange(R) if seed % 2 else pow(7, (R - 1) // ELEMENTS * choices.randrange(ELEMENTS), R)
    return z.to_bytes(32)


def point_claim(seed: int) -> Item:
    proof, y = ckzg("compute_kzg_proof", random_blob(seed), point_of(seed))
    return blob_claim(seed)[1], point_of(seed), y, proof


def corrupted(items: Sequence[Item], choices: random.Random) -> Item:
    """One of the items, with one of its values changed."""
    item = list(choices.choice(items))
    index = choices.randrange(len(item))
    value, kind = bytearray(item[index]), choices.randrange(5)
    if kind == 0:
        value[:] = choices.choice(items)[index]
    elif kind == 1:
        value[choices.randrange(len(value))] ^= 1 << choices.randrange(8)
    elif len(value) == 48 and kind == 2:
        value[:] = bytes([choices.choice([0xC0, 0xE0, 0x80, 0x40, 0])]).ljust(48, b"\0")
    elif len(value) == 48:
        value[0] ^= choices.choice([0x20, 0x40, 0x80])
    else:
        at = 32 * choices.randrange(len(value) // 32)
        old = int.from_bytes(value[at : at + 32])
        value[at : at + 32] = choices.choice([old + R, old + R, R, R - 1, 2**256 - 1, 0]).to_bytes(32)
    item[index] = bytes(value)
    return tuple(item)


def columns(items: Sequence[Item]) -> list[bytes]:
    return [b"".join(column) for column in zip(*items, strict=True)]


class Blobs(mainnet.WithSetup):
    def run_call(self, function: str, items: Sequence[Item], sizes: Sequence[int]) -> list[bytes]:
        outputs = [bytearray(b"\xaa" * size) for size in sizes]
        self.call(f"lux_eth_{function}", self.setup, *columns(items), len(items), *outputs, None)
        return [bytes(each) for each in outputs]

    def check_computed(self, function: str, items: Sequence[Item]) -> None:
        sizes = [size * len(items) for size in OUTPUT_SIZES[function]]
        expected = [ckzg(function, *item) for item in items]
        if None in expected:
            with self.assertRaises(lux.Error) as refusal:
                self.run_call(function, items, sizes)
            self.assertEqual(refusal.exception.code, lux.INVALID_ARGUMENT)
            self.assertIn(f"[{expected.index(None)}]", str(refusal.exception))
        else:
            results = [(each,) if isinstance(each, bytes) else each for each in expected]
            self.assertEqual(self.run_call(function, items, sizes), columns(results))

    def check_verdicts(self, function: str, good: Sequence[Item]) -> None:
        choices = random.Random(1)
        mixed = [corrupted(good, choices) for _ in range(CORRUPTIONS)]
        self.assertEqual({ckzg(function, *item) for item in mixed}, {True, False, None})
        for items in [good, mixed, *([*good, item] for item in mixed[: CORRUPTIONS // 4])]:
            expected = [ckzg(function, *item) is True for item in items]
            self.assertEqual(self.run_call(function, items, [len(items)]), [bytes(expected)])
            self.assertEqual(self.run_call(f"{function}_batch", items, [1]), [bytes([all(expected)])])
            if function == "verify_blob_kzg_proof":
                self.assertEqual(ckzg(f"{function}_batch", *columns(items)) is True, all(expected))

    def test_commitments_and_proofs(self) -> None:
        choices = random.Random(2)
        inputs: dict[str, list[Item]] = {
            "blob_to_kzg_commitment": [(random_blob(i),) for i in range(BLOBS)],
            "compute_kzg_proof": [(random_blob(i), point_of(i)) for i in range(BLOBS)],
            "compute_blob_kzg_proof": [blob_claim(i)[:2] for i in range(BLOBS)],
        }
        for function, items in inputs.items():
            with self.subTest(function):
                self.check_computed(function, items)
                for _ in range(CORRUPTIONS // 8):
                    self.check_computed(function, [corrupted(items, choices)])

    def test_point_verdicts(self) -> None:
        self.check_verdicts("verify_kzg_proof", [point_claim(i) for i in range(BLOBS)])

    def test_blob_verdicts(self) -> None:
        self.check_verdicts("verify_blob_kzg_proof", [blob_claim(i) for i in range(BLOBS)])


if __name__ == "__main__":
    lux.main()
