set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(scratch "${CMAKE_CURRENT_BINARY_DIR}")

find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
find_path(CTNN_ONNX_TESTDATA node/test_relu PATHS /usr/share/libonnx-testdata/data DOC "ONNX's own operator tests")

add_executable(onnx_tests corpus.cpp fuzz.cpp importing.cpp layers.cpp refusals.cpp)
target_link_libraries(onnx_tests PRIVATE ctnn_importer ctnn_catch ctnn_onnx_schema
    $<TARGET_NAME_IF_EXISTS:onnx> $<TARGET_NAME_IF_EXISTS:ONNX::onnx>)
target_compile_definitions(onnx_tests PRIVATE CORPUS_FOLDER="${here}" SCRATCH_FOLDER="${scratch}/scratch")
target_compile_options(onnx_tests PRIVATE -O0) # Each network runs for a moment, so optimising would be most of the cost.
if(NOT DEFINED CMAKE_UNITY_BUILD) # These share protobuf's headers.
    set_target_properties(onnx_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    set_source_files_properties(fuzz.cpp importing.cpp refusals.cpp PROPERTIES UNITY_GROUP protobuf)
endif()
add_test(NAME onnx COMMAND onnx_tests "~[acasxu]")

# Each model becomes a header, and a line of every_model.hpp. Further arguments go to ctnn_import().
function(list_model target name model)
    ctnn_import(${target} "${model}" NAME ${name} ${ARGN})
    cmake_path(GET model PARENT_PATH folder)
    string(APPEND includes "#include <${name}.hpp>\n")
    string(APPEND visits "    visit(${name}, \"${folder}\");\n")
    return(PROPAGATE includes visits)
endfunction()

macro(write_model_list target)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${target}_list")
    file(CONFIGURE OUTPUT ${target}_list/ctnn_generated/every_model.hpp
        CONTENT "#pragma once\n${includes}\nvoid for_each_model(const auto& visit) {\n${visits}}\n")
endmacro()

add_subdirectory(../tflite "${PROJECT_BINARY_DIR}/tests/tflite")

# These headers assert their outputs.
macro(add_model name folder)
    list_model(onnx_tests ${name} "${folder}/model.onnx" INPUTS "${folder}/inputs.csv" OUTPUTS "${folder}/outputs.csv")
endmacro()

file(GLOB models RELATIVE "${here}/models" CONFIGURE_DEPENDS models/*)
foreach(name IN LISTS models)
    add_model(${name} "${here}/models/${name}")
endforeach()

# A sample of ONNX's own tests, of what the models above lack.
if(CTNN_ONNX_TESTDATA AND NOT CTNN_SANITIZE)
    add_executable(operator_case operator_case.cpp)
    target_link_libraries(operator_case PRIVATE ctnn_warnings ctnn_onnx_schema)
    target_compile_features(operator_case PRIVATE cxx_std_20)
    target_compile_options(operator_case PRIVATE -O0)
    foreach(case IN ITEMS
            acos asinh averagepool_2d_precomputed_pads_count_include_pad celu conv_with_autopad_same cosh
            expand_dim_changed gather_negative_indices gemm_all_attributes gru_batchwise instancenorm_example
            layer_normalization_2d_axis1 lstm_batchwise maxpool_2d_ceil mean_example reduce_prod_keepdims_random
            shrink_soft split_variable_parts_2d tan tile_precomputed)
        set(folder "${scratch}/operators/${case}")
        add_custom_command(OUTPUT "${folder}/model.onnx" "${folder}/inputs.csv" "${folder}/outputs.csv"
            COMMAND operator_case "${CTNN_ONNX_TESTDATA}/node/test_${case}" "${folder}"
            DEPENDS operator_case
            VERBATIM)
        add_model(onnx_${case} "${folder}")
    endforeach()
endif()
write_model_list(onnx_tests)

ctnn_import(onnx_tests models/ts_lstm_state_io/model.onnx NAME lstm_stream STATE h0=hn c0=cn
    INPUTS models/ts_lstm_state_io/inputs.csv OUTPUTS models/ts_lstm_state_io/outputs.csv)

add_test(NAME onnx.acasxu COMMAND onnx_tests "[acasxu]")
set_tests_properties(onnx.acasxu PROPERTIES ENVIRONMENT "CTNN_ACASXU=${CTNN_ACASXU}" SKIP_REGULAR_EXPRESSION "is not set")

if(CTNN_PACKAGE_TESTS)
    add_test(NAME onnx.example COMMAND "${here}/example.sh" "${PROJECT_BINARY_DIR}" "${scratch}/example")
    set_tests_properties(onnx.example PROPERTIES LABELS wide
        ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endif()
