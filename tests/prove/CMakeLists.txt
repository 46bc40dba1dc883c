ctnn_test(prove activations.cpp ranges.cpp statics.cpp team.cpp verdicts.cpp)
find_package(Threads REQUIRED)
target_link_libraries(test_prove PRIVATE Threads::Threads)
target_compile_definitions(test_prove PRIVATE SCRATCH_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
if(CTNN_SANITIZE) # Optimising instrumented code would be most of the cost.
    set_source_files_properties(ranges.cpp statics.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

ctnn_must_fail_each()

if(NOT TARGET ctnn_importer)
    return()
endif()

ctnn_test(vnnlib vnnlib.cpp vnnlib_claims.cpp)
target_link_libraries(test_vnnlib PRIVATE ctnn_importer)
target_compile_options(test_vnnlib PRIVATE -O0)
ctnn_import(test_vnnlib two_boxes.vnnlib NAME two_boxes)

if(NOT CTNN_ACASXU)
    add_test(NAME prove.acasxu COMMAND "${CMAKE_COMMAND}" -E echo "CTNN_ACASXU is not set")
    set_tests_properties(prove.acasxu PROPERTIES SKIP_REGULAR_EXPRESSION "is not set")
elseif(NOT CTNN_SANITIZE)
    include("${PROJECT_SOURCE_DIR}/benchmarks/prove/acasxu.cmake")
    ctnn_acasxu(test_acasxu)
    target_sources(test_acasxu PRIVATE acasxu_in_compiler.cpp)
    add_test(NAME prove.acasxu COMMAND test_acasxu)
endif()
