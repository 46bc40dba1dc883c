#!/usr/bin/env bash
# Builds and runs the run-time benchmark, with each compiler and set of flags.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")" && pwd)

usage() {
    cat <<'USAGE'
Usage: run.sh [--quick] [FILTER]
  --quick           fewer and shorter repetitions
  FILTER            a regular expression over a row's task and network, such as 'chain|LSTM'
Environment:
  VARIANTS          some of: gcc-O2 gcc-native clang-O2 clang-native (native is -O3 -march=native),
                    and gcc-avx2 clang-avx2 (-O3 -march=x86-64-v3)
  SHAPES_SEED       times two dozen dense networks drawn from this seed against Eigen, in place of the usual rows
  CTNN_ONNXRUNTIME  where ONNX Runtime is installed; without it, that column is left out
  CTNN_IMPORTER     a ready-made ctnn-import; without it, one is built
  BUILD_DIR         by default build/run_time
USAGE
}

[[ ${1:-} != --help ]] || { usage && exit; }

build_root=${BUILD_DIR:-$source_dir/../../build/run_time}
[[ -n ${SHAPES_SEED:-} ]] && program=drawn_shapes || program=run_time
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# build SOURCE FOLDER TARGET [CMAKE_OPTION...]
build() {
    cmake --log-level=WARNING -S "$1" -B "$build_root/$2" -G Ninja "${@:4}" >/dev/null
    cmake --build "$build_root/$2" --target "$3" --parallel "$jobs" >&2
}

if [[ -z ${CTNN_IMPORTER:-} ]]; then
    build "$source_dir/../../tools/import" importer ctnn-import
    CTNN_IMPORTER=$(realpath "$build_root/importer/ctnn-import")
fi

echo "CPU nanoseconds a sample. A ratio is a peer's time over ctnn's, so above 1 ctnn is the faster."
echo "The last column is for the fastest peer or, in the rows of limits, for the limit that binds."
for variant in ${VARIANTS:-gcc-O2 gcc-native clang-O2 clang-native}; do
    case $variant in
    gcc-O2 | gcc-native | gcc-avx2) compiler=g++ ;;
    clang-O2 | clang-native | clang-avx2) compiler=clang++-19 ;;
    *) usage >&2 && exit 2 ;;
    esac
    case $variant in
    *-O2) flags=-O2 ;;
    *-avx2) flags="-O3 -march=x86-64-v3" ;;
    *) flags="-O3 -march=native" ;;
    esac

    build "$source_dir" "$variant" "$program" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER="$compiler" \
        -DCTNN_SHAPES_SEED="${SHAPES_SEED:-1}" \
        -DCMAKE_CXX_FLAGS_RELEASE="$flags" -DCTNN_ONNXRUNTIME="${CTNN_ONNXRUNTIME:-}" -DCTNN_IMPORTER="$CTNN_IMPORTER"
    printf '\n%s %s\n' "$compiler" "$flags"
    "$build_root/$variant/$program" "$@"
done
