#!/usr/bin/env bash
# usage: pip.sh PYTHON --wheel BUILD         the wheel that `make dist` makes of BUILD
#        pip.sh PYTHON --git [pip's flags]   the last commit, which pip builds from its git+file:// URL
# Installs the package in a clean environment outside the checkout, and uses it there.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..") python=$1 work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH LUX_GPU_BACKEND_PATH
LUX_VECTORS=$(realpath -m "${LUX_VECTORS:-$source/../shared/vectors}")

"$python" -m venv "$work/venv"
install() { "$work/venv/bin/pip" install --quiet --disable-pip-version-check "$@"; }
webgpu=true
if [ "$2" = --wheel ]; then
  [ -e "$3/lib/libluxgpu_backend_webgpu.so" ] || webgpu=false
  "$source/tools/python_dist.sh" "$3" "$work/dist" "$python"
  install "$work"/dist/lux_gpu-*-cp312-abi3-manylinux*.whl
  tar -tzf "$work"/dist/lux_gpu-*.tar.gz | grep /env/build.yml
else
  [[ $* != *LUX_WEBGPU=OFF* ]] || webgpu=false
  install "${@:3}" "git+file://$source"
fi

cd "$work"
VK_DRIVER_FILES=/dev/null venv/bin/luxgpu selftest # Compiling every shader would take minutes.
if $webgpu; then "$source/tests/install/webgpu.sh" venv/bin/luxgpu venv/lib/python*/site-packages/lux_gpu/lib; fi
venv/bin/luxgpu recover "$source/examples/transactions.txt" | cmp - "$source/examples/senders.txt"
venv/bin/python -I "$source/tests/install/installed_package.py" "$LUX_VECTORS"
