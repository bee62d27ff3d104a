#!/usr/bin/env bash
# usage: [TOOLS=racecheck] sanitize_kernels.sh TEST_KERNELS LOGS [GOOGLETEST_FILTER]
# Runs the kernels' tests under compute-sanitizer. memcheck gets all but those of large arrays, and the much slower
# racecheck those that launch each kernel once. Without a filter, it fails unless both see every kernel.
set -euo pipefail
export LC_ALL=C
program=$1 logs=$2 filter=${3-}
declare -A tests=(
  [memcheck]='-*Large*:*MoreTiles*:*ALongK:*InPieces:*DoesWithout*:*Sgemm*'
  [racecheck]='Every*:TensorOps*:WordOps*'
)
readonly shards=4 # They take turns on the GPU, so more gain little.
mkdir -p "$logs"

# Some tests make CUDA calls fail on purpose. racecheck's warnings do not change its status.
run_shard() {
  local tool=$1 name=$logs/$1-$2
  : >"$name.kernels"
  GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$2 LUX_REQUIRE=cuda LUX_SANITIZED_KERNELS=$name.kernels \
    compute-sanitizer --tool "$tool" --error-exitcode 1 --report-api-errors no --show-backtrace no \
    "$program" --verbose --gtest_filter="${filter:-${tests[$tool]}}" >"$name.log" 2>&1 &&
    grep -q 'SUMMARY: 0 ' "$name.log" && return
  echo "$tool FAILED: see $name.log"
  return 1
}

# The tests' own kernels are in lux::, and probe_kernel is only asked for its attributes.
cuobjdump -res-usage "$program" | sed -n 's/^ *Function \(.*\):$/\1/p' | grep -v '^_ZN3lux\|probe_kernel' |
  sort -u >"$logs/all.kernels"

status=0
for tool in ${TOOLS:-memcheck racecheck}; do
  jobs=() start=$SECONDS
  for ((shard = 0; shard < shards; ++shard)); do
    run_shard $tool $shard &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job" || status=1; done
  missed=$(sort -u "$logs/$tool"-*.kernels | comm -13 - "$logs/all.kernels")
  all=$(wc -l <"$logs/all.kernels")
  echo "$tool: $(cat "$logs/$tool"-*.log | grep -c '^\[  *OK \]') tests passed in $((SECONDS - start)) s," \
    "and launched $((all - $(wc -w <<<"$missed"))) of $all kernels."
  if [ -z "$filter" ] && [ -n "$missed" ]; then
    c++filt <<<"$missed" | sed 's/^/  not launched: /'
    status=1
  fi
done
exit $status
