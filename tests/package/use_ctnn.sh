#!/usr/bin/env bash
# Builds consumer/ against ctnn in one of the ways that a user would.
# Usage: use_ctnn.sh WAY CTNN_BUILD_FOLDER SCRATCH_FOLDER BOOST_INCLUDE_FOLDER IMPORTER
set -euxo pipefail
way=$1 ctnn_build=$2 scratch=$3 boost=$4 importer=$5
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

# The programs that run during these builds do little, so optimising them would be most of the cost.
unoptimised_host_compiler() {
    mkdir host
    printf '#!/bin/sh\nexec "%s" "$@" -O0\n' "$(command -v "$CXX")" >host/c++
    chmod +x host/c++
}

boost_alone() {
    mkdir boost_alone
    ln -s "$boost/boost" boost_alone/boost
}

# A program that includes all of ctnn, and uses much of it.
every_header() {
    find "$ctnn/include/ctnn" -name '*.hpp' -printf '#include <ctnn/%P>\n'
    cat "$here/each_feature.cpp"
}

# A cross build has no program to run.
check_score() { [[ $way == cross_build || $(build/score) == "$1" ]]; }

check_that_headers_follow_the_file() {
    check_score "4 of 4"
    touch built
    cmake --build build
    [[ -z $(find build/ctnn_generated/include -name '*.hpp' -newer built) ]]

    echo "1,1,1" >>"my project/xor.csv"
    cmake --build build
    [[ build/ctnn_generated/include/scoring/truth_table.hpp -nt built ]]
    check_score "4 of 5"

    grep -F 'scaled<3.0>' build/ctnn_generated/include/scoring/gain.hpp
    printf '\x00\x00\x80\x40' >"my project/gain weights.bin"
    cmake --build build
    grep -F 'scaled<4.0>' build/ctnn_generated/include/scoring/gain.hpp
}

# The prover's program gets none of the flags, so what it proved is the weak network.
check_that_the_verdict_is_tied() {
    build_consumer -DWITH_DATA=OFF -DWITH_PROOF=ON -DCTNN_HOST_CXX="$PWD/host/c++"
    cmake -B build -S "my project" -DCMAKE_CXX_FLAGS=-DSTRONG
    if cmake --build build --target gained >log 2>&1; then exit 1; fi
    grep -F 'proved is_gentle for other parameters' log
}

case $way in
find_package)
    cmake --install "$ctnn_build" --prefix first_prefix
    mv first_prefix prefix # The package must not remember where it was installed.
    build_consumer -DCMAKE_PREFIX_PATH="$PWD/prefix"
    check_that_headers_follow_the_file
    unoptimised_host_compiler
    check_that_the_verdict_is_tied
    ;;
fetch_content)
    publish_repository
    build_consumer -DREPOSITORY="file://$PWD/repository" -DWITH_DATA=OFF
    build/by_hand
    [[ ! -e build/ctnn_generated/host ]]
    if grep -E '^(CLI11|fmt|Catch2)_DIR|^CTNN_CSV|^BUILD_TESTING' build/CMakeCache.txt; then exit 1; fi
    build_consumer -DWITH_DATA=ON -DCTNN_IMPORTER="$importer" # The cross build is the one that builds its own.
    check_that_headers_follow_the_file
    ;;
cross_build)
    require arm-none-eabi-g++
    publish_repository
    unoptimised_host_compiler
    PATH=$PWD/host:$PATH
    # As in a vendor's SDK, the environment too describes the target.
    export CXX=arm-none-eabi-g++ CXXFLAGS=-mcpu=cortex-m4 CMAKE_TOOLCHAIN_FILE=$here/cortex_m4.cmake
    build_consumer -DREPOSITORY="file://$PWD/repository"
    [[ $(arm-none-eabi-objdump -f build/libscoring.a) == *elf32-littlearm* ]]
    check_that_headers_follow_the_file
    ;;
include_path)
    "$CXX" -std=c++20 -I "$ctnn/include" -idirafter "$boost" "my project/by_hand.cpp" -o by_hand
    ./by_hand
    ;;
single_header)
    cmake -DOUTPUT=pasted.cpp -P "$ctnn/cmake/single_header.cmake"
    "$ctnn/tests/docs/blocks.sh" "$ctnn/README.md" cpp | grep -v '^#include <ctnn/' >>pasted.cpp
    "$CXX" -std=c++20 -Wall -Wextra -Werror -idirafter "$boost" pasted.cpp -o pasted
    ./pasted
    ;;
conan) # With no registry at hand, a stand-in for its Boost points at the one that is installed.
    require conan
    export CONAN_HOME=$PWD/home
    boost_alone
    printf 'from conan import ConanFile\nclass Boost(ConanFile):\n%s\n%s\n' \
        '    options = {"header_only": [True]}' \
        "    def package_info(self): self.cpp_info.includedirs = ['$PWD/boost_alone']" >boost.py
    conan profile detect
    sed -i 's/^compiler.version=.*/compiler.version=12/' home/profiles/default # Conan may not know the newest yet.
    conan create boost.py --name boost --version 1.74.0 -o 'boost/*:header_only=True' --no-remote
    conan create "$ctnn/packaging/conan" -s compiler.cppstd=20 --no-remote
    conan install --requires 'ctnn/[*]' -s compiler.cppstd=20 --no-remote -g CMakeToolchain -of generated
    build_consumer -DWITH_DATA=OFF --toolchain "$PWD/generated/conan_toolchain.cmake" -DCMAKE_BUILD_TYPE=Release
    grep -F "CTNN_BOOST_INCLUDE_DIR:PATH=$PWD/boost_alone" build/CMakeCache.txt
    build/by_hand
    ;;
vcpkg) # Likewise.
    require vcpkg
    mkdir -p ports/boost-hana
    echo '{"name": "boost-hana", "version": "1.74.0"}' >ports/boost-hana/vcpkg.json
    echo 'set(VCPKG_POLICY_EMPTY_PACKAGE enabled)' >ports/boost-hana/portfile.cmake
    VCPKG_FORCE_SYSTEM_BINARIES=1 vcpkg install ctnn --overlay-ports="$ctnn/packaging/vcpkg" --overlay-ports=ports \
        --binarysource=clear --disable-metrics --x-install-root=installed --x-buildtrees-root=trees \
        --x-packages-root=packages --downloads-root=downloads | tee log
    grep -E "ctnn.*:x64-linux( -> |@)$(grep -oP 'project\(ctnn VERSION \K\S+' "$ctnn/CMakeLists.txt")" log
    build_consumer -DWITH_DATA=OFF -DCMAKE_PREFIX_PATH="$PWD/installed/x64-linux"
    build/by_hand
    ;;
mingw)
    require x86_64-w64-mingw32-g++-posix
    boost_alone
    every_header | x86_64-w64-mingw32-g++-posix -std=c++20 -Wall -Wextra -Werror -include windows.h \
        -I "$ctnn/include" -isystem boost_alone -O2 -c -xc++ - -o every_header.o
    ;;
libcxx) # As on a Mac, where Clang also has another number.
    require clang++-19
    echo '#include <version>' | clang++-19 -stdlib=libc++ -fsyntax-only -xc++ - || exit 77
    every_header | clang++-19 -std=c++20 -stdlib=libc++ -Wall -Wextra -Werror -Wno-builtin-macro-redefined \
        -U__clang_major__ -D__clang_major__=17 -D__apple_build_version__=17000013 \
        -I "$ctnn/include" -idirafter "$boost" -xc++ - -o every_header
    ./every_header
    ;;
*) exit 2 ;;
esac
