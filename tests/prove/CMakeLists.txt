ctnn_suite(prove activations.cpp descriptions.cpp int8.cpp operations.cpp ranges.cpp scale.cpp statics.cpp team.cpp verdicts.cpp)
find_package(Threads REQUIRED)
target_link_libraries(test_prove PRIVATE Threads::Threads)
target_compile_definitions(test_prove PRIVATE SCRATCH_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
if(CTNN_SANITIZE) # Optimising instrumented code would be most of the cost.
    set_source_files_properties(int8.cpp operations.cpp ranges.cpp statics.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

ctnn_must_fail_each()
ctnn_must_fail(fail_at_length/too_large_for_the_compiler.cpp 25)

if(NOT TARGET ctnn_importer)
    return()
endif()

ctnn_suite(vnnlib vnnlib.cpp vnnlib_claims.cpp)
target_link_libraries(test_vnnlib PRIVATE ctnn_importer)
target_compile_options(test_vnnlib PRIVATE -O0)
ctnn_import(test_vnnlib two_boxes.vnnlib NAME two_boxes)
ctnn_import(test_vnnlib typed_tenth.vnnlib NAME typed_tenth)
ctnn_import(test_vnnlib typed_sum.vnnlib NAME typed_sum)

# So many boxes are written as a table. On the box from i to i + 0.5, the first output is not to leave i - 1 to i + 1.
set(boxes "")
foreach(i RANGE 99)
    set(limits "(>= X_0 ${i}) (<= X_0 ${i}.5) (= X_1 0)")
    string(APPEND boxes "(and ${limits} (<= (+ Y_0 1) ${i})) (and ${limits} (> (- Y_0 1) ${i}) (>= X_0 7))\n")
endforeach()
file(CONFIGURE OUTPUT many_boxes.vnnlib
    CONTENT "(declare-const X_0 Real) (declare-const X_1 Real) (declare-const Y_0 Real)\n(assert (or\n${boxes}))\n")
ctnn_import(test_vnnlib "${CMAKE_CURRENT_BINARY_DIR}/many_boxes.vnnlib" NAME many_boxes)

if(NOT CTNN_ACASXU)
    add_test(NAME prove.acasxu COMMAND "${CMAKE_COMMAND}" -E echo "CTNN_ACASXU is not set")
    set_tests_properties(prove.acasxu PROPERTIES SKIP_REGULAR_EXPRESSION "is not set")
elseif(NOT CTNN_SANITIZE)
    include("${PROJECT_SOURCE_DIR}/benchmarks/prove/acasxu.cmake")
    ctnn_acasxu(test_acasxu)
    target_sources(test_acasxu PRIVATE acasxu_in_compiler.cpp)
    add_test(NAME prove.acasxu COMMAND test_acasxu)
endif()
