# A project of its own, so that run.sh can build it once for each compiler and set of flags.
cmake_minimum_required(VERSION 3.25)
project(ctnn_run_time LANGUAGES CXX)

set(CTNN_ONNXRUNTIME "" CACHE PATH "Where ONNX Runtime is installed, for the run-time benchmark to include it")

if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(../.. library)
else()
    add_custom_target(bench_run_time
        COMMAND "${CMAKE_COMMAND}" -E env "CTNN_ONNXRUNTIME=${CTNN_ONNXRUNTIME}" "BUILD_DIR=${PROJECT_BINARY_DIR}"
            "CTNN_IMPORTER=$<TARGET_FILE:ctnn-import>" "${PROJECT_SOURCE_DIR}/run.sh"
        USES_TERMINAL VERBATIM)
endif()

find_package(benchmark REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_library(CTNN_FANN_LIBRARY floatfann REQUIRED)

# Only limits.cpp and the files in ctnn/ include the library, so a change to it rebuilds no peer.
add_executable(run_time EXCLUDE_FROM_ALL
    entries.cpp
    limits.cpp
    main.cpp
    table.cpp
    ctnn/conv.cpp
    ctnn/dense.cpp
    ctnn/imported.cpp
    ctnn/int8.cpp
    ctnn/pruned.cpp
    ctnn/stream.cpp
    ctnn/train.cpp
    peers/eigen_fixed.cpp
    peers/eigen_matrices.cpp
    peers/fann.cpp)
target_link_libraries(run_time PRIVATE
    ctnn::ctnn benchmark::benchmark Eigen3::Eigen "${CTNN_FANN_LIBRARY}" $<TARGET_NAME_IF_EXISTS:ctnn_warnings>)
target_compile_definitions(run_time PRIVATE NDEBUG)
set_target_properties(run_time PROPERTIES CXX_SCAN_FOR_MODULES OFF)

# Calls, batches and training against Eigen, on shapes that nothing was tuned to.
set(CTNN_SHAPES_SEED 1 CACHE STRING "The seed from which the benchmark drawn_shapes draws them")
add_executable(drawn_shapes EXCLUDE_FROM_ALL
    entries.cpp main.cpp table.cpp ctnn/dense.cpp ctnn/train.cpp peers/eigen_fixed.cpp peers/eigen_matrices.cpp)
target_link_libraries(drawn_shapes PRIVATE ctnn::ctnn benchmark::benchmark Eigen3::Eigen)
target_compile_definitions(drawn_shapes PRIVATE NDEBUG DRAWN_SHAPES=${CTNN_SHAPES_SEED})
set_target_properties(drawn_shapes PROPERTIES CXX_SCAN_FOR_MODULES OFF EXPORT_COMPILE_COMMANDS OFF)

foreach(model IN ITEMS dyn_mlp_residual keras_lstm ts_conv2d_maxpool ts_gru_stacked_last)
    ctnn_import(run_time "../../tests/onnx/models/${model}/model.onnx" NAME ${model})
endforeach()

add_executable(write_pruned EXCLUDE_FROM_ALL ctnn/write_pruned.cpp entries.cpp)
target_link_libraries(write_pruned PRIVATE ctnn::ctnn $<TARGET_NAME_IF_EXISTS:ctnn_warnings>)
target_compile_options(write_pruned PRIVATE -O0)
set(folder "${CMAKE_BINARY_DIR}/ctnn_generated/pruned")
file(MAKE_DIRECTORY "${folder}")
set(headers pruned_0.hpp pruned_1.hpp pruned_2.hpp pruned_3.hpp)
list(TRANSFORM headers PREPEND "${folder}/")
add_custom_command(OUTPUT ${headers} COMMAND write_pruned "${folder}" DEPENDS write_pruned VERBATIM)
add_custom_target(pruned_headers DEPENDS ${headers})
target_include_directories(run_time PRIVATE "${folder}")
add_dependencies(run_time pruned_headers)
add_dependencies(ctnn_generated_headers pruned_headers)

add_executable(pruned_digits EXCLUDE_FROM_ALL ctnn/pruned_digits.cpp)
target_link_libraries(pruned_digits PRIVATE ctnn::ctnn $<TARGET_NAME_IF_EXISTS:ctnn_warnings>)
ctnn_import(pruned_digits ../../data/digits.csv NAME digits CLASSIFY digit)
add_custom_target(bench_pruned_digits COMMAND pruned_digits USES_TERMINAL)

if(CTNN_ONNXRUNTIME)
    find_package(Protobuf REQUIRED)
    find_package(ONNX REQUIRED)
    find_path(CTNN_ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h HINTS "${CTNN_ONNXRUNTIME}/include"
        PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED)
    find_library(CTNN_ONNXRUNTIME_LIBRARY onnxruntime HINTS "${CTNN_ONNXRUNTIME}/lib" REQUIRED)

    # A library of its own, so that turning it on changes no other file's flags.
    add_library(onnx_runtime_side OBJECT EXCLUDE_FROM_ALL peers/onnx_runtime.cpp)
    target_compile_features(onnx_runtime_side PRIVATE cxx_std_20)
    target_compile_options(onnx_runtime_side PRIVATE -O1)
    target_include_directories(onnx_runtime_side SYSTEM PRIVATE "${CTNN_ONNXRUNTIME_INCLUDE_DIR}")
    target_link_libraries(onnx_runtime_side PRIVATE "${CTNN_ONNXRUNTIME_LIBRARY}"
        $<TARGET_NAME_IF_EXISTS:onnx_proto> $<TARGET_NAME_IF_EXISTS:ONNX::onnx_proto> protobuf::libprotobuf)
    target_link_libraries(run_time PRIVATE onnx_runtime_side)
    target_link_options(run_time PRIVATE LINKER:--allow-shlib-undefined) # It may bring a newer C++ library.
endif()

# These files time nothing of their own.
set_source_files_properties(table.cpp peers/fann.cpp PROPERTIES COMPILE_OPTIONS -O1)
