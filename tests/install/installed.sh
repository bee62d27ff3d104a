#!/usr/bin/env bash
# usage: installed.sh BUILD LIBDIR
# Packs a build as `make dist` does, unpacks the archive elsewhere, and builds and runs the examples against it in
# every offered way.
set -euo pipefail
here=$(dirname "$0") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset DESTDIR

cpack --config "$1/CPackConfig.cmake" -B "$work/dist" >/dev/null
mkdir "$work/moved"
tar -xzf "$work"/dist/*.tar.gz -C "$work/moved" --strip-components=1
prefix=$work/moved lib=$work/moved/$2 example=$here/../../examples/quick_start.c

cmake -S "$here" -B "$work" -Dluxgpu_DIR="$lib/cmake/luxgpu" >/dev/null
cmake --build "$work" >/dev/null
if command -v pkg-config >/dev/null; then
  export PKG_CONFIG_PATH=$lib/pkgconfig
  read -ra shared < <(pkg-config --cflags --libs luxgpu)
  read -ra static < <(pkg-config --static --cflags --libs lux-gpu | sed 's/-lluxgpu/-l:libluxgpu.a/')
  cc -std=c99 -pedantic-errors "$example" "${shared[@]}" -Wl,-rpath,"$lib" -o "$work/programs/c99"
  c++ -std=c++11 -pedantic-errors -x c++ "$example" -x none "${static[@]}" -o "$work/programs/c++11_static"
else
  echo "skipped: no pkg-config"
fi
for program in "$work"/programs/*; do
  "$program" | grep "mean is 1024,"
done
VK_DRIVER_FILES=/dev/null "$prefix/bin/luxgpu" selftest >/dev/null # Compiling every shader would take minutes.
if [ -e "$1/lib/libluxgpu_backend_webgpu.so" ]; then "$here/webgpu.sh" "$prefix/bin/luxgpu" "$lib"; fi

"$here/cpp.sh" -Dluxgpu_DIR="$lib/cmake/luxgpu"

if command -v go >/dev/null; then
  GOCACHE=$work/go-cache CGO_ENABLED=1 env -C "$here/../../examples/go" go build -buildvcs=false -o "$work/senders" .
  "$work/senders" | grep 0x6e70a9fcf55bb17ceebdc1134511344900534561
  if readelf -d "$work/senders" | grep libluxgpu; then exit 1; fi
elif [[ ${LUX_REQUIRE-} =~ (^| )go( |$) ]]; then
  echo "go is required" >&2 && exit 1
else
  echo "skipped: no go"
fi

cmake -S "$here/../../examples/groth16" -B "$work/groth16" -Dluxgpu_DIR="$lib/cmake/luxgpu" -DCMAKE_BUILD_TYPE=Debug >/dev/null
cmake --build "$work/groth16" >/dev/null
"$work/groth16/groth16" --constraints 100 | grep "5 of 5 proofs verify"

# Each library in the binaries has its notice.
notices=(libhwy cli11 nlohmann_json)
if [ -e "$lib/libhpc_kernels.a" ]; then notices+=(cuda cub thrust cutlass); fi
if [ -e "$lib/libluxgpu_backend_webgpu.so" ]; then notices+=(wgpu-native); fi
for name in "${notices[@]}"; do grep -rqi copyright "$prefix"/share/doc/*/licenses/"$name"; done

# An empty entry in an rpath would load libraries from the working directory.
if readelf -d "$1"/bin/luxgpu "$1"/lib/*.so "$prefix"/bin/* "$lib"/*.so | grep -E 'R(UN)?PATH.*([[:]:|:])'; then
  exit 1
fi

# The core exports just the calls that the headers declare, and needs only the C and C++ runtimes.
declared=$(cat "$prefix"/include/lux/gpu.h "$prefix"/include/lux/gpu/{,zk/,pairing/,eth/,fhe/,signature/,threshold/}*.h | grep -oP '^LUX_API .*?\Klux_\w+(?=\()' |
  grep -vx lux_gpu_backend_init | sort)
diff <(echo "$declared") <(nm -D --defined-only --format=just-symbols "$lib/libluxgpu.so.0" | sort)
if readelf -d "$lib/libluxgpu.so.0" | grep NEEDED | grep -vE '\[(ld-linux|lib(c|m|dl|pthread|stdc\+\+|gcc_s)\.so)'; then
  exit 1
fi
