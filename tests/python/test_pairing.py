"""BN254's pairing values against py_ecc's. BLS12-381's are compared with blst's in the conformance tests."""

import ctypes
import functools
import random

import lux

BN254, EIP196, VALUE_BYTES = 1, 7, 384
SEED = 0x44E992B44A6909F1
# The library's value is this power of the optimal ate pairing, as arkworks' and gnark's are.
EXPONENT = 2 * SEED * (6 * SEED**2 + 3 * SEED + 1)

Logarithms = tuple[tuple[int, int], ...]


class Points(ctypes.Structure):
    _fields_ = (("data", lux.Buffer), ("format", ctypes.c_int), ("stride", ctypes.c_size_t))


class Runs(ctypes.Structure):
    _fields_ = (("offsets", lux.Buffer), ("each", ctypes.c_size_t))


@functools.cache
def known_product(logarithms: Logarithms) -> tuple[bytes, bytes, bytes]:
    """The points (a G1, b G2) in EIP-197's encoding, and the product of their pairings."""
    curve = lux.oracle("py_ecc.optimized_bn128")
    g1: list[int] = []
    g2: list[int] = []
    product = curve.FQ12.one()
    for a, b in logarithms:
        p, q = curve.multiply(curve.G1, a), curve.multiply(curve.G2, b)
        g1 += [int(c) for c in curve.normalize(p)]
        g2 += [int(c) for coordinate in curve.normalize(q) for c in reversed(coordinate.coeffs)]
        product *= curve.pairing(q, p)

    # py_ecc has the coefficients of the powers of w, where w^6 = 9 + u. The tower's order is 1, w^2, w^4,
    # w, w^3, w^5, each with a coefficient c0 + c1 u.
    flat = [int(c) for c in (product**EXPONENT).coeffs]
    tower = [c for i in (0, 2, 4, 1, 3, 5) for c in (flat[i] + 9 * flat[i + 6], flat[i + 6])]
    return (
        b"".join(c.to_bytes(32, "big") for c in g1),
        b"".join(c.to_bytes(32, "big") for c in g2),
        b"".join(((c << 256) % curve.field_modulus).to_bytes(32, "little") for c in tower),
    )


class Bn254(lux.OnTarget):
    def expect_products(self, logarithms: Logarithms) -> None:
        g1, g2, value = known_product(logarithms)
        for count in (1, 19):
            points = [Points(lux.host_buffer(side * count), EIP196) for side in (g1, g2)]
            values = bytearray(count * VALUE_BYTES)
            self.call("lux_pairing", BN254, *points, Runs(each=len(logarithms)), count, values, None)
            self.assertEqual(values.hex(), (value * count).hex())

    def test_the_generators(self) -> None:
        self.expect_products(((1, 1),))

    def test_a_random_product(self) -> None:
        draw = random.Random(1).getrandbits
        self.expect_products(tuple((draw(253), draw(253)) for _ in range(3)))


if __name__ == "__main__":
    lux.main()
