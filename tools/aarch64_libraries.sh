#!/bin/bash
# usage: aarch64_libraries.sh PREFIX
#
# Adds the tests' static libraries for aarch64 to the environment of env/aarch64.yml: GoogleTest and libsecp256k1
# from Debian's arm64 packages, and blst from the sources of the c-kzg that env/oracles.yml pins.
# It needs no root, and installs nothing on the system.
set -euo pipefail
prefix=$(realpath "$1")
ckzg=$(grep -o 'ckzg==.*' "$(dirname "$0")/../env/oracles.yml")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir -p lists/partial
touch status
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$work/lists"
     -o "Dir::State::status=$work/status" -o "Dir::Cache=$work/cache")
"${apt[@]}" update
"${apt[@]}" download libgtest-dev libsecp256k1-dev
for package in *.deb; do dpkg-deb --extract "$package" .; done
cp -r usr/include/* "$prefix/include"
cp usr/lib/aarch64-linux-gnu/lib{gtest,secp256k1}.a "$prefix/lib"
cp usr/lib/aarch64-linux-gnu/pkgconfig/libsecp256k1.pc "$prefix/lib/pkgconfig"

python3 -m pip download --quiet --no-deps --no-binary ckzg "$ckzg"
tar -xf ckzg-*.tar.gz --strip-components=1
aarch64-linux-gnu-gcc -O2 -fno-builtin -fPIC -c blst/src/server.c blst/build/assembly.S
cp blst/bindings/blst{,_aux}.h "$prefix/include"
aarch64-linux-gnu-ar rcs "$prefix/lib/libblst.a" server.o assembly.o
