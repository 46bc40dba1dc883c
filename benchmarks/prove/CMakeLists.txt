set(CTNN_VNNCOMP "$ENV{CTNN_VNNCOMP}" CACHE PATH "The files that vnncomp.csv lists, unzipped, in a folder for each repository")
if(CTNN_VNNCOMP)
    include(vnncomp.cmake)
    ctnn_vnncomp(vnncomp_native)
    target_compile_options(vnncomp_native PRIVATE -march=native)
    add_custom_target(bench_vnncomp COMMAND vnncomp_native USES_TERMINAL)
else()
    add_custom_target(bench_vnncomp COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: CTNN_VNNCOMP is not set")
endif()

if(NOT CTNN_ACASXU)
    foreach(name bench_acasxu bench_acasxu_in_compiler)
        add_custom_target(${name} COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: CTNN_ACASXU is not set")
    endforeach()
    return()
endif()

include(acasxu.cmake)
ctnn_acasxu(acasxu_native)
target_compile_options(acasxu_native PRIVATE -march=native) # As ctnn_verify() builds its program.
add_custom_target(bench_acasxu COMMAND acasxu_native USES_TERMINAL)

# About half an hour. It needs GNU time.
add_custom_target(bench_acasxu_in_compiler
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/in_compiler.sh" $<TARGET_FILE:acasxu_native> "${CMAKE_CXX_COMPILER}"
        "-I$<JOIN:$<TARGET_PROPERTY:acasxu_native,INCLUDE_DIRECTORIES>,;-I>"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
