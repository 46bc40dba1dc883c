include("${PROJECT_SOURCE_DIR}/cmake/symbols.cmake")

# These pass by compiling, so a sanitizer has nothing to add.
if(CTNN_SANITIZE)
    return()
endif()

add_library(static_tests OBJECT forms.cpp free_names.cpp large.cpp layers.cpp long_steps.cpp macros.cpp one_neuron.cpp
    pitfalls.cpp skipped_zeros.cpp wide_training.cpp)
target_link_libraries(static_tests PRIVATE ctnn::ctnn ctnn_warnings)

# Those that also have something to compare at run time.
foreach(name IN ITEMS declarations deep xor)
    add_executable(static_${name} ${name}.cpp)
    target_link_libraries(static_${name} PRIVATE ctnn::ctnn ctnn_warnings)
    add_test(NAME static.${name} COMMAND static_${name})
endforeach()
target_sources(static_declarations PRIVATE declarations_other.cpp)
target_compile_options(static_declarations PRIVATE -O0)
ctnn_holds_no_training(static_declarations learned)

ctnn_must_fail_each()
