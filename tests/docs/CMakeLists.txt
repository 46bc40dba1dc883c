# The manual's code, output, messages, links and names. A page's fenced blocks are of these kinds:
#
#   cpp            part of the page's program
#   cpp header     part of model.hpp, which that program includes
#   text output    what the program prints, where … stands for anything
#   cpp mistake    added to the program, it must not compile,
#   text error     and the compiler must say one of these lines
#   cpp excerpt    lines of the header iris.hpp, as the page imports it

set(root "${PROJECT_SOURCE_DIR}")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/docs/*.md")
list(PREPEND pages README.md)

foreach(page IN LISTS pages)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/${page}")
    execute_process(COMMAND "${here}/blocks.sh" "${root}/${page}" cpp OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
    if(code STREQUAL "")
        continue()
    endif()

    string(REGEX REPLACE "^docs/|\\.md$" "" name "${page}")
    string(MAKE_C_IDENTIFIER "${name}" name)
    set(target page_${name})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    file(CONFIGURE OUTPUT "${folder}/page.cpp" CONTENT "@code@" @ONLY)

    if(code MATCHES "\nint main\\(")
        add_executable(${target} "${folder}/page.cpp")
        add_test(NAME docs.${name}.runs COMMAND "${here}/check_page.sh" output "${root}/${page}" $<TARGET_FILE:${target}>
            WORKING_DIRECTORY "${folder}")
    else()
        add_library(${target} OBJECT "${folder}/page.cpp")
    endif()
    target_link_libraries(${target} PRIVATE ctnn::ctnn ctnn_warnings)
    target_compile_options(${target} PRIVATE -O0)

    execute_process(COMMAND "${here}/blocks.sh" "${root}/${page}" "cpp header" OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
    if(NOT code STREQUAL "")
        file(CONFIGURE OUTPUT "${folder}/model.hpp" CONTENT "@code@" @ONLY)
        target_include_directories(${target} PRIVATE "${folder}")
    endif()

    file(READ "${root}/${page}" text)
    if(text MATCHES "```cpp mistake")
        add_test(NAME docs.${name}.mistake COMMAND "${here}/check_page.sh" mistake "${root}/${page}"
            "${CMAKE_CXX_COMPILER}" "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>" COMMAND_EXPAND_LISTS)
    endif()
    if(text MATCHES "```cpp excerpt")
        _ctnn_header_path(header ${target} iris)
        add_test(NAME docs.${name}.excerpt COMMAND "${here}/check_page.sh" excerpt "${root}/${page}" "${header}")
    endif()
endforeach()

target_compile_options(page_tour PRIVATE -O3) # Some warnings come only from the optimiser of a Release build.
ctnn_import(page_tour "${root}/data/iris.csv" NAME iris CLASSIFY species)
ctnn_import(page_importing_csv "${root}/data/iris.csv" NAME iris CLASSIFY species)
ctnn_import(page_importing_onnx "${root}/examples/onnx/iris.onnx" NAME iris)
ctnn_import(page_importing_onnx "${root}/tests/onnx/models/ts_lstm_state_io/model.onnx" NAME filter STATE h0=hn c0=cn)
ctnn_import(page_importing_tflite "${root}/tests/tflite/models/mlp_int8/model.tflite" NAME model)

add_test(NAME docs.links COMMAND "${here}/check_links.sh" ${pages} WORKING_DIRECTORY "${root}")
add_test(NAME docs.messages COMMAND "${here}/check_messages.sh" docs/troubleshooting.md WORKING_DIRECTORY "${root}")
add_test(NAME docs.reading_path COMMAND "${here}/check_reading_path.sh" docs/architecture.md WORKING_DIRECTORY "${root}")
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    add_test(NAME docs.reference COMMAND "${here}/check_reference.sh" docs/reference.md "${CMAKE_CXX_COMPILER}"
        -idirafter "${CTNN_BOOST_INCLUDE_DIR}" WORKING_DIRECTORY "${root}")
endif()
