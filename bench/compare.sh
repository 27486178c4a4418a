#!/usr/bin/env bash
# Builds rsa-gpu, installs its peers into build/peers, and times whole jobs on all of them.
# PYTHON names an interpreter that has the peers already. See --help for the options.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages build bench
[[ -e build/CMakeCache.txt ]] || cmake -B build -G Ninja
cmake --build build --target rsa-gpu >&2
if [[ -z ${PYTHON:-} ]]; then
  [[ -d build/peers ]] || python3 -m venv build/peers
  build/peers/bin/pip install --quiet --requirement bench/requirements.txt
fi

# These would hold a current OpenBLAS to older, slower code.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
exec "${PYTHON:-build/peers/bin/python}" -m bench.compare "$@"
