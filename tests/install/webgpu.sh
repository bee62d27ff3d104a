#!/usr/bin/env bash
# usage: webgpu.sh LUXGPU LIB
# Checks that the installed command loads the WebGPU plugin in LIB, with the wgpu-native that came with it.
set -euo pipefail
lib=$(realpath "$2")

# With no driver, the plugin gets as far as asking wgpu-native for adapters.
said=$(LD_DEBUG=files VK_DRIVER_FILES=/dev/null "$1" info --backend webgpu 2>&1 || true)
grep "adapter was found" <<<"$said"
grep -oP 'calling init: \K.*(luxgpu_wgpu|backend_webgpu)\.so$' <<<"$said" | xargs -d '\n' realpath |
  diff - <(printf '%s\n' "$lib/luxgpu/libluxgpu_wgpu.so" "$lib/libluxgpu_backend_webgpu.so")
