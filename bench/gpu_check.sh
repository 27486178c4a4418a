#!/usr/bin/env bash
# Checks and times the CUDA engine on a machine that has only CUDA, CMake and Python.
#
#   bench/gpu_check.sh                        on a GPU; takes under five minutes
#   SIMULATOR bench/gpu_check.sh --rehearse   the same steps on small inputs; times mean nothing
set -euo pipefail
cd "$(dirname "$0")/.."
build="build-gpu-check"
check=$build/gpu_check

case "${1:-}" in
  "") architecture=native words=1000 jobs=jobs ;;
  --rehearse) architecture=80-virtual words=270 jobs=small-jobs ;;
  *) echo "usage: $0 [--rehearse]" >&2; exit 2 ;;
esac

cmake -S bench/gpu -B $build -DCMAKE_CUDA_ARCHITECTURES=$architecture >/dev/null
cmake --build $build --parallel "$(nproc)" >/dev/null

$check accuracy $words
status=0

if [[ $jobs == small-jobs ]]; then
  echo "Rehearsal: compute-sanitizer and the stage timings are left out."
else
  for tool in memcheck racecheck initcheck synccheck; do
    printf 'compute-sanitizer %-10s' $tool
    only=()
    # This is the slowest tool, so it leaves out CUB's and cuBLAS's own kernels.
    [[ $tool != racecheck ]] || only=(--kernel-name kns=3rsa7kernels)
    if timeout 60 compute-sanitizer --tool $tool "${only[@]}" --error-exitcode 1 \
      $check accuracy 270 >$build/$tool.log; then
      tail -n 1 $build/$tool.log
    else
      echo "FAILED or too slow: see $build/$tool.log"
      status=1
    fi
  done
  $check stages
fi

$check $jobs $build/jobs
# A simulator cannot run PyTorch, which then takes the CPU.
[[ $jobs == jobs ]] || unset LD_PRELOAD LD_LIBRARY_PATH
python3 -m bench.gpu.beside_torch $build/jobs
exit $status
