add_library(equal_bits_in_the_compiler OBJECT compile_time.cpp)
target_link_libraries(equal_bits_in_the_compiler PRIVATE test_data ctnn_warnings)

function(equal_bits name)
    add_executable(equal_bits_${name} run_time.cpp)
    add_executable(kernels_${name} kernels.cpp)
    foreach(program IN ITEMS equal_bits kernels)
        target_link_libraries(${program}_${name} PRIVATE test_data ctnn_warnings)
        target_compile_options(${program}_${name} PRIVATE ${ARGN})
        add_test(NAME ${program}.${name} COMMAND ${program}_${name})
        set_tests_properties(${program}.${name} PROPERTIES LABELS "${label}")
    endforeach()
endfunction()

equal_bits(definitions -O0 -DCTNN_DEFINITIONS_ONLY)
equal_bits(native -O3 -march=native -ffp-contract=fast)

if(NOT CTNN_FLAG_TESTS)
    return()
endif()

set(label wide)
equal_bits(O0 -O0)
equal_bits(O2 -O2 -UCTNN_FIXED_TARGET -ffp-contract=fast) # It runs on each target that the processor has.

# emulated(<name> <processor> <bytes>): the same program on another processor, where it must find those registers.
function(emulated name processor bytes)
    add_test(NAME equal_bits.${name} COMMAND "${CTNN_QEMU_X86_64}" -cpu ${processor} $<TARGET_FILE:equal_bits_O2> ${bytes})
    set_tests_properties(equal_bits.${name} PROPERTIES LABELS wide)
endfunction()

find_program(CTNN_QEMU_X86_64 qemu-x86_64)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND CTNN_QEMU_X86_64)
    emulated(without_avx core2duo 16)
    emulated(without_avx2 SandyBridge 16)
    emulated(without_support_by_the_system Haswell,-xsave 16)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND EXISTS /proc/cpuinfo)
    file(STRINGS /proc/cpuinfo wider REGEX "^flags.* avx512f" LIMIT_COUNT 1)
    if(wider) # Otherwise `native` has covered AVX2, if the processor has it.
        equal_bits(avx2 -O2 -march=x86-64-v3 -ffp-contract=fast)
    endif()
endif()
