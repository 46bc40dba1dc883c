#!/usr/bin/env bash
# Rows that are too much work for the compiler are checked as a step of the build, and a wrong one stops it.
# Usage: check_rows.sh IMPORTER SCRATCH_FOLDER
set -euxo pipefail
here=$(cd "$(dirname "$0")" && pwd)
model=$here/models/gated_int8
rm -rf "$2"
mkdir -p "$2"
cd "$2"

cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.25)
project(checked CXX)
add_subdirectory("$here/../.." ctnn)
add_library(user INTERFACE)
ctnn_import(user "$model/model.tflite" NAME net INPUTS inputs.csv OUTPUTS outputs.csv)
CMAKE
for table in inputs outputs; do
    cat "$model/$table.csv"{,,,,} >$table.csv
done
cmake -B build -DCTNN_IMPORTER="$1"
cmake --build build --target ctnn_imports
header=build/ctnn_generated/include/user/net.hpp
grep -Fx '#ifdef CTNN_CHECK_ROWS' $header

sed -i '$s/^[^,]*/7/' outputs.csv
if cmake --build build --target ctnn_imports >message 2>&1; then exit 1; fi
grep -F 'net does not reproduce row 40 of the outputs' message
test ! -e $header
