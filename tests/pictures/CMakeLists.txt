option(CTNN_BROWSER_TESTS "With CTNN_TESTS, test the pictures and the XOR page in Chromium" OFF)

set(kept "${CMAKE_CURRENT_BINARY_DIR}/kept")
set(written "${CMAKE_CURRENT_BINARY_DIR}/written")
file(MAKE_DIRECTORY "${kept}")

ctnn_suite(pictures networks.cpp plots.cpp)
target_compile_definitions(test_pictures PRIVATE KEPT_FOLDER="${kept}")
target_compile_options(test_pictures PRIVATE -O0)
if(NOT DEFINED CMAKE_UNITY_BUILD) # These share their headers.
    set_target_properties(test_pictures PROPERTIES UNITY_BUILD ON)
endif()
set_tests_properties(pictures PROPERTIES FIXTURES_SETUP kept_pictures)

ctnn_must_fail(fail/boundary_of_three_inputs.cpp)

add_test(NAME pictures.committed COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/committed.sh"
    "${PROJECT_SOURCE_DIR}/docs/pictures" "${written}" $<TARGET_FILE:xor> $<TARGET_FILE:gallery>)
set_tests_properties(pictures.committed PROPERTIES FIXTURES_SETUP written_pictures)

if(CTNN_BROWSER_TESTS)
    find_package(Python3 REQUIRED)
    find_program(CTNN_CHROMIUM NAMES chromium chromium-browser google-chrome REQUIRED)
    add_test(NAME pictures.browser COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/browser.py"
        "${CTNN_CHROMIUM}" "${written}" "${kept}")
    set_tests_properties(pictures.browser PROPERTIES LABELS wide
        FIXTURES_REQUIRED "kept_pictures;written_pictures" TIMEOUT 180)
endif()
