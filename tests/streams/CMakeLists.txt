# Each model becomes a header, and a line of every_stream.hpp.
function(add_stream_models target)
    foreach(folder IN LISTS ARGN)
        cmake_path(GET folder FILENAME name)
        set(options "")
        if(EXISTS "${folder}/options.txt")
            file(READ "${folder}/options.txt" options)
            separate_arguments(options UNIX_COMMAND "${options}")
        endif()
        ctnn_import(${target} "${folder}/model.onnx" NAME ${name} OPTIONS ${options})
        string(APPEND includes "#include <${name}.hpp>\n")
        string(APPEND visits "    visit(${name}, \"${folder}\");\n")
    endforeach()
    file(CONFIGURE OUTPUT lists/ctnn_generated/every_stream.hpp
        CONTENT "#pragma once\n${includes}\nvoid for_each_stream(const auto& visit) {\n${visits}}\n")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/lists")
endfunction()

file(GLOB models CONFIGURE_DEPENDS models/*)
if(CTNN_REAL_MODELS)
    file(GLOB published "${CTNN_REAL_MODELS}/stream_*")
endif()
if(NOT published)
    add_test(NAME streams.published COMMAND "${CMAKE_COMMAND}" -E echo "CTNN_REAL_MODELS is not set")
    set_tests_properties(streams.published PROPERTIES SKIP_REGULAR_EXPRESSION "is not set")
endif()

ctnn_suite(streams int8.cpp models.cpp sequences.cpp)
add_stream_models(test_streams ${models} ${published})
target_compile_options(test_streams PRIVATE -O0) # Optimising so many networks would be most of the cost.

ctnn_suite(stream_kernels kernels.cpp)
target_compile_options(test_stream_kernels PRIVATE $<IF:$<BOOL:${CTNN_SANITIZE}>,-O0,-O1>)
