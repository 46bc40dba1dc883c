#!/usr/bin/env bash
# Builds consumer/ against ctnn in one of the ways that a user would.
# Usage: use_ctnn.sh WAY CTNN_BUILD_FOLDER SCRATCH_FOLDER BOOST_INCLUDE_FOLDER
set -euxo pipefail
way=$1 ctnn_build=$2 scratch=$3 boost=$4
here=$(cd "$(dirname "$0")" && pwd)
ctnn=$here/../..
export CMAKE_BUILD_PARALLEL_LEVEL=1 # CTest already runs tests side by side.

rm -rf "$scratch"
mkdir -p "$scratch"
cd "$scratch"
cp -R "$here/consumer" "my project"
printf '\x00\x00\x40\x40' >"my project/gain weights.bin" # 3 as a float

require() { command -v "$1" || exit 77; }

build_consumer() {
    cmake -S "my project" -B build "$@"
    cmake --build build
}

# A repository of the working tree, so that uncommitted changes are tested too.
publish_repository() {
    require git
    mkdir repository
    cp -R "$ctnn"/{CMakeLists.txt,cmake,include,tools} repository
    git -C repository init --quiet --initial-branch main
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit --quiet -m Snapshot
}

check_that_headers_follow_the_file() {
    [[ $(build/score) == "4 of 4" ]]
    touch built
    cmake --build build
    [[ -z $(find build/ctnn_generated/include -name '*.hpp' -newer built) ]]

    echo "1,1,1" >>"my project/xor.csv"
    cmake --build build
    [[ $(build/score) == "4 of 5" ]]

    grep -F 'scaled<3.0>' build/ctnn_generated/include/scoring/gain.hpp
    printf '\x00\x00\x80\x40' >"my project/gain weights.bin"
    cmake --build build
    grep -F 'scaled<4.0>' build/ctnn_generated/include/scoring/gain.hpp
}

case $way in
find_package)
    cmake --install "$ctnn_build" --prefix first_prefix
    mv first_prefix prefix # The package must not remember where it was installed.
    build_consumer -DCMAKE_PREFIX_PATH="$PWD/prefix"
    check_that_headers_follow_the_file
    ;;
fetch_content)
    publish_repository
    build_consumer -DREPOSITORY="file://$PWD/repository" -DWITH_DATA=OFF
    build/by_hand
    [[ ! -e build/ctnn_generated/host ]]
    if grep -E '^(CLI11|fmt|Catch2)_DIR|^CTNN_CSV|^BUILD_TESTING' build/CMakeCache.txt; then exit 1; fi
    build_consumer -DWITH_DATA=ON
    check_that_headers_follow_the_file
    ;;
cross_build)
    require arm-none-eabi-g++
    publish_repository
    # As in a vendor's SDK, the environment too describes the target.
    export CXX=arm-none-eabi-g++ CXXFLAGS=-mcpu=cortex-m4 CMAKE_TOOLCHAIN_FILE=$here/cortex_m4.cmake
    build_consumer -DREPOSITORY="file://$PWD/repository"
    [[ $(arm-none-eabi-objdump -f build/libscoring.a) == *elf32-littlearm* ]]
    ;;
include_path)
    "$CXX" -std=c++20 -I "$ctnn/include" -idirafter "$boost" "my project/by_hand.cpp" -o by_hand
    ./by_hand
    ;;
*) exit 2 ;;
esac
