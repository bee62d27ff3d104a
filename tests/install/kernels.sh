#!/usr/bin/env bash
# usage: kernels.sh BUILD LIBDIR NVCC
# Installs a build, moves the installation, builds examples/kernels against it, and runs that if there is a GPU.
set -euo pipefail
here=$(dirname "$0") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset DESTDIR

cmake --install "$1" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/moved"
cmake -S "$here/../../examples/kernels" -B "$work" -Dhpc_DIR="$work/moved/$2/cmake/hpc" -DCMAKE_CUDA_COMPILER="$3" \
  -DCMAKE_CUDA_ARCHITECTURES=80 >/dev/null
cmake --build "$work"
"$work/kernel_tour" || [[ $? -eq 77 && ! ${LUX_REQUIRE-} =~ cuda ]]
