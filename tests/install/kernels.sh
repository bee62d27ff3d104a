#!/usr/bin/env bash
# usage: kernels.sh BUILD LIBDIR NVCC
# Installs a build, moves the installation, builds the CUDA examples against it, and runs them if there is a GPU.
set -euo pipefail
here=$(dirname "$0") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset DESTDIR

cmake --install "$1" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/moved"
packages=$work/moved/$2/cmake
for example in kernels:kernel_tour transformer_block:transformer_block; do
  folder=${example%:*} program=${example#*:}
  cmake -S "$here/../../examples/$folder" -B "$work/$folder" -Dhpc_DIR="$packages/hpc" -Dluxgpu_DIR="$packages/luxgpu" \
    -DCMAKE_CUDA_COMPILER="$3" -DCMAKE_CUDA_ARCHITECTURES=80 --no-warn-unused-cli >/dev/null
  cmake --build "$work/$folder"
  "$work/$folder/$program" || [[ $? -eq 77 && ! ${LUX_REQUIRE-} =~ cuda ]]
done
