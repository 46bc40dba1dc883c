# A project of its own, so that a subproject or a cross build can build it for the host.
cmake_minimum_required(VERSION 3.25)
project(ctnn_import LANGUAGES CXX)

find_package(CLI11 QUIET)
find_package(fmt 9 QUIET)
find_path(CTNN_CSV_INCLUDE_DIR csv.h)
find_library(CTNN_CSV_LIBRARY NAMES libcsv.a csv PATHS "/usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu") # See below.
find_path(CTNN_UTF8PROC_INCLUDE_DIR utf8proc.h)
find_library(CTNN_UTF8PROC_LIBRARY utf8proc)
find_path(CTNN_FLATBUFFERS_INCLUDE_DIR flatbuffers/minireflect.h)
find_program(CTNN_FLATC flatc)
# Since version 22, only protobuf's own package names the libraries that it needs.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE QUIET)
endif()
if(Protobuf_FOUND)
    find_package(ONNX QUIET)
endif()
if(NOT (CLI11_FOUND AND fmt_FOUND AND CTNN_CSV_INCLUDE_DIR AND CTNN_CSV_LIBRARY
        AND CTNN_UTF8PROC_INCLUDE_DIR AND CTNN_UTF8PROC_LIBRARY AND ONNX_FOUND
        AND CTNN_FLATBUFFERS_INCLUDE_DIR AND CTNN_FLATC))
    message(FATAL_ERROR "ctnn-import needs CLI11, fmt 9 or later, libcsv, utf8proc, protobuf, ONNX and FlatBuffers. "
        "On Debian:\n  apt-get install libcli11-dev libfmt-dev libcsv-dev libutf8proc-dev libprotobuf-dev libonnx-dev"
        " libflatbuffers-dev flatbuffers-compiler")
endif()

# conda-forge has no libcsv, so the system's may serve beside its packages. The rest of that folder would hide theirs.
configure_file("${CTNN_CSV_INCLUDE_DIR}/csv.h" ctnn_generated/csv.h COPYONLY)

# ONNX's schema alone. Its target is onnx_proto in some versions, and ONNX::onnx_proto in others.
add_library(ctnn_onnx_schema INTERFACE)
target_link_libraries(ctnn_onnx_schema INTERFACE
    $<TARGET_NAME_IF_EXISTS:onnx_proto> $<TARGET_NAME_IF_EXISTS:ONNX::onnx_proto> protobuf::libprotobuf)

# The readers of our own schema for .tflite files. Tools such as clang-tidy need them before anything is compiled.
# The object API is for the tests, which edit models.
set(tflite_schema "${CMAKE_CURRENT_BINARY_DIR}/ctnn_generated/schema_generated.h")
add_custom_command(OUTPUT "${tflite_schema}"
    COMMAND "${CTNN_FLATC}" --cpp --reflect-names --gen-object-api -o ctnn_generated
        "${CMAKE_CURRENT_SOURCE_DIR}/tflite/schema.fbs"
    DEPENDS tflite/schema.fbs
    VERBATIM)
add_custom_target(ctnn_tflite_readers DEPENDS "${tflite_schema}")
if(NOT TARGET ctnn_generated_headers)
    add_custom_target(ctnn_generated_headers)
endif()
add_dependencies(ctnn_generated_headers ctnn_tflite_readers)

add_library(ctnn_tflite_schema INTERFACE)
add_dependencies(ctnn_tflite_schema ctnn_tflite_readers)
target_include_directories(ctnn_tflite_schema SYSTEM INTERFACE
    "${CTNN_FLATBUFFERS_INCLUDE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/ctnn_generated")

set(csv_sources
    csv/cell.cpp
    csv/classes.cpp
    csv/column_kinds.cpp
    csv/columns.cpp
    csv/data_set.cpp
    csv/decimal_mark.cpp
    csv/delimiter.cpp
    csv/header_row.cpp
    csv/missing.cpp
    csv/number_rows.cpp
    csv/records.cpp
    csv/row_numbers.cpp
    csv/table.cpp
    csv/totals.cpp
    csv/write_header.cpp)
set(vnnlib_sources
    vnnlib/boxes.cpp
    vnnlib/element_type.cpp
    vnnlib/linear_sum.cpp
    vnnlib/query.cpp
    vnnlib/syntax.cpp
    vnnlib/write_header.cpp
    vnnlib/write_table.cpp)
set(onnx_sources
    onnx/arithmetic.cpp
    onnx/call.cpp
    onnx/checks_text.cpp
    onnx/class_labels.cpp
    onnx/draft.cpp
    onnx/external_data.cpp
    onnx/folding.cpp
    onnx/fuse.cpp
    onnx/import_model.cpp
    onnx/interface.cpp
    onnx/masks.cpp
    onnx/movement.cpp
    onnx/network_text.cpp
    onnx/quantization.cpp
    onnx/read_model.cpp
    onnx/recognize.cpp
    onnx/rolled_loop.cpp
    onnx/samples.cpp
    onnx/shape.cpp
    onnx/spelling.cpp
    onnx/switches.cpp
    onnx/translate.cpp
    onnx/transposes.cpp
    onnx/operators/constants.cpp
    onnx/operators/control_flow.cpp
    onnx/operators/elementwise.cpp
    onnx/operators/indexing.cpp
    onnx/operators/integers.cpp
    onnx/operators/labels.cpp
    onnx/operators/linear.cpp
    onnx/operators/normalizing.cpp
    onnx/operators/operators.cpp
    onnx/operators/quantized.cpp
    onnx/operators/recurrent.cpp
    onnx/operators/reducing.cpp
    onnx/operators/resizing.cpp
    onnx/operators/shapes.cpp
    onnx/operators/windows.cpp)
set(int8_sources
    int8/constant_channels.cpp
    int8/curves.cpp
    int8/finish.cpp
    int8/fixed_point.cpp
    int8/layers.cpp
    int8/lowering.cpp)
set(tflite_sources
    tflite/import_model.cpp
    tflite/layout.cpp
    tflite/mark_bytes.cpp
    tflite/merge_windows.cpp
    tflite/read_model.cpp
    tflite/settings.cpp
    tflite/operators/arithmetic.cpp
    tflite/operators/movement.cpp
    tflite/operators/operators.cpp
    tflite/operators/sequences.cpp
    tflite/operators/weighted.cpp)

# Everything but the command line, for the tool and its tests to share.
add_library(ctnn_importer STATIC
    c_library.cpp
    cpp_literal.cpp
    cpp_name.cpp
    depfile.cpp
    files.cpp
    import_file.cpp
    unicode.cpp
    ${csv_sources}
    ${vnnlib_sources}
    ${onnx_sources}
    ${int8_sources}
    ${tflite_sources})
target_compile_features(ctnn_importer PUBLIC cxx_std_20)
target_include_directories(ctnn_importer PUBLIC . ../../include)
target_include_directories(ctnn_importer SYSTEM PRIVATE "${CTNN_UTF8PROC_INCLUDE_DIR}")
target_link_libraries(ctnn_importer PUBLIC fmt::fmt $<TARGET_NAME_IF_EXISTS:ctnn_warnings>
    PRIVATE "${CTNN_CSV_LIBRARY}" "${CTNN_UTF8PROC_LIBRARY}" ctnn_onnx_schema ctnn_tflite_schema)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang") # Fast maths would let NaN through and flush tiny numbers to zero.
    target_compile_options(ctnn_importer PUBLIC -fno-fast-math)
    target_link_options(ctnn_importer PUBLIC -fno-fast-math)
endif()

# A format's sources share their headers, so they build several times faster as one. Tools that need each file apart
# set CMAKE_UNITY_BUILD to OFF.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(ctnn_importer PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(format IN ITEMS csv int8 onnx tflite vnnlib)
        set_source_files_properties(${${format}_sources} PROPERTIES UNITY_GROUP ${format})
    endforeach()
endif()

add_executable(ctnn-import main.cpp)
target_link_libraries(ctnn-import PRIVATE ctnn_importer CLI11::CLI11)
set_target_properties(ctnn-import PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# Optimising CLI11 is slow, and it runs only once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
