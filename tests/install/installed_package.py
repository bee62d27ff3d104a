"""usage: installed_package.py VECTORS

Uses the installed wheel, in an environment that has only it and NumPy.
"""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import hpc_ai_opt
import lux_gpu as lux


def check_contents() -> None:
    assert importlib.util.find_spec("torch") is None
    assert all(Path(package.__path__[0]).is_relative_to(sys.prefix) for package in (lux, hpc_ai_opt))
    for name in lux.__all__:
        getattr(lux, name)
    home = Path(lux.__path__[0])
    for file in ("py.typed", "_native.pyi", "licenses/nanobind/LICENSE", "licenses/libhwy"):
        assert (home / file).exists(), file
    assert (home / "lib/libluxgpu_backend_cuda.so").exists() == hpc_ai_opt.BUILT_WITH_CUDA
    assert (home / "lib/libluxgpu_backend_webgpu.so").exists() == (home / "licenses/wgpu-native").exists()


def check_mainnet(blocks: list[Path]) -> None:
    sent = [transaction for block in blocks for transaction in json.loads(block.read_text())["transactions"]]
    senders = [each["from"] for each in sent]
    signatures = [
        int(each["r"], 16).to_bytes(32) + int(each["s"], 16).to_bytes(32) + bytes([each["y_parity"]])
        for each in sent
    ]
    signers = lux.ecdsa.ecrecover(signatures, [bytes.fromhex(each["signing_hash"][2:]) for each in sent])
    assert [f"0x{address.hex()}" for address in lux.to_bytes(signers["address"])] == senders

    command, raw = [f"{sys.prefix}/bin/luxgpu", "recover", "-"], "\n".join(each["raw"] for each in sent)
    assert subprocess.check_output(command, input=raw, text=True).split() == senders
    print(f"The package and the command recovered {len(senders)} mainnet senders.")


def main() -> None:
    check_contents()
    if blocks := sorted(Path(sys.argv[1]).glob("ethereum_mainnet/*.json")):
        check_mainnet(blocks)
    else:
        print("skipped: no vectors")
        sys.exit("vectors" in os.environ.get("LUX_REQUIRE", ""))


if __name__ == "__main__":
    main()
