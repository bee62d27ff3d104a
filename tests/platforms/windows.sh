#!/bin/bash
# usage: windows.sh BUILD
# Checks what `make windows` built, and runs it under Wine.
set -euo pipefail
build=$(realpath "$1") root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tools=x86_64-w64-mingw32

# No tuned level's code can stand in for another's: its global symbols and COMDAT sections have its name.
for level in avx2 avx512; do
  objects=("$build/src/lux_cpu_$level"/*.obj)
  $tools-nm --extern-only --defined-only --format=just-symbols "${objects[@]}" | grep -v "\.$level$" | c++filt |
    diff - <(echo "lux::cpu::$level::table")
  if $tools-objdump --wide --section-headers "${objects[@]}" | grep LINK_ONCE | grep -v "\.$level "; then exit 1; fi
done

# The DLL exports only the C API, and needs only Windows' own libraries.
$tools-objdump --private-headers "$build/bin/libluxgpu.dll" >"$work/headers"
if grep -oP '^\t\[ *\d+\] \K\w+$' "$work/headers" | grep -v '^lux_'; then exit 1; fi
if grep 'DLL Name' "$work/headers" | grep -viE ' (kernel32|msvcrt|bcrypt)\.dll'; then exit 1; fi

if [ -e "$build/bin/libluxgpu_backend_webgpu.dll" ]; then
  $tools-objdump --private-headers "$build/bin/libluxgpu_backend_webgpu.dll" >"$work/headers"
  grep -oP '^\t\[ *\d+\] \K\w+$' "$work/headers" | diff - <(echo lux_gpu_backend_init)
  if grep 'DLL Name' "$work/headers" | grep -viE ' (kernel32|msvcrt|wgpu_native)\.dll'; then exit 1; fi
fi

if ! command -v wine >/dev/null; then
  echo "skipped: the programs were not run, since wine is not installed"
  [[ ${LUX_REQUIRE:-} != *wine* ]]
  exit
fi
export WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
luxgpu() { wine "$build/bin/luxgpu.exe" "$@" | tr -d '\r'; }

luxgpu selftest
luxgpu recover "$root/examples/transactions.txt" | cmp - "$root/examples/senders.txt"
sed 's/$/\r/' "$root/examples/transactions.txt" | luxgpu recover - | cmp - "$root/examples/senders.txt"

# Creates a CUDA context, with a directory whose name is not ASCII on the plugins' path.
plugin=$work/plügins/libluxgpu_backend_cuda.dll
mkdir "${plugin%/*}"
expect_cuda() {
  LUX_GPU_BACKEND_PATH="Z:\\absent;;Z:${plugin%/*}" luxgpu selftest --backend cuda >"$work/said" 2>&1 || true
  grep -F "$1" "$work/said" || { cat "$work/said" && exit 1; }
}
expect_cuda "libluxgpu_backend_cuda.dll is in none of"
$tools-gcc-posix -shared -I"$root/include" "$root/tests/runtime/mock_plugin.c" -o "$plugin"
MOCK_FAULT=full expect_cuda "the mock device is full"
MOCK_FAULT=abi expect_cuda "and this library needs ABI"
truncate --size=2000 "$plugin"
expect_cuda "(error 193)" # ERROR_BAD_EXE_FORMAT
