# int8 in the compiler and under each x86 vector width, and everything on Arm and RISC-V.
set(board "${PROJECT_SOURCE_DIR}/firmware/board")

add_library(int8_bits_in_the_compiler OBJECT int8_in_the_compiler.cpp)
target_link_libraries(int8_bits_in_the_compiler PRIVATE test_data ctnn_warnings)

function(int8_bits name)
    add_executable(int8_bits_${name} equal_bits.cpp hosted_board.cpp)
    target_include_directories(int8_bits_${name} PRIVATE "${board}")
    target_link_libraries(int8_bits_${name} PRIVATE test_data ctnn_warnings)
    target_compile_options(int8_bits_${name} PRIVATE ${ARGN})
    add_test(NAME equal_bits.int8_${name} COMMAND int8_bits_${name})
    set_tests_properties(equal_bits.int8_${name} PROPERTIES LABELS "${label}")
endfunction()

int8_bits(native -O2 -march=native -ffp-contract=fast)
int8_bits(defined -O0 -DCTNN_DEFINITIONS_ONLY)

if(NOT CTNN_PACKAGE_TESTS)
    return()
endif()

set(label wide)
int8_bits(O2 -O2 -UCTNN_FIXED_TARGET)
if(TARGET equal_bits_avx2) # Then `native` was AVX-512.
    int8_bits(avx2 -O2 -march=x86-64-v3 -ffp-contract=fast)
endif()

# cross_test(<name> <project> <toolchain> <compiler> <emulator>): builds the project and runs its tests.
function(cross_test name project toolchain compiler emulator)
    add_test(NAME ${name} COMMAND "${CMAKE_CTEST_COMMAND}"
        --build-and-test "${project}" "${CMAKE_CURRENT_BINARY_DIR}/${name}"
        --build-generator "${CMAKE_GENERATOR}" --build-noclean
        --build-options --toolchain "${PROJECT_SOURCE_DIR}/cmake/toolchains/${toolchain}.cmake"
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O2
            "-DCTNN_IMPORTER=$<TARGET_FILE:ctnn-import>" "-DCTNN_BOOST_INCLUDE_DIR=${CTNN_BOOST_INCLUDE_DIR}"
        --test-command "${CMAKE_CTEST_COMMAND}" --output-on-failure --no-tests=error --timeout 60)
    set_tests_properties(${name} PROPERTIES LABELS wide ENVIRONMENT CMAKE_BUILD_PARALLEL_LEVEL=1)

    find_program(compiler_path ${compiler} NO_CACHE)
    find_program(emulator_path ${emulator} NO_CACHE)
    if(NOT compiler_path OR NOT emulator_path)
        set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
endfunction()

set(cross "${CMAKE_CURRENT_SOURCE_DIR}/cross")
cross_test(arm.firmware "${PROJECT_SOURCE_DIR}/firmware" cortex_m4 arm-none-eabi-g++ qemu-system-arm)
cross_test(arm.cortex_m4 "${cross}" cortex_m4 arm-none-eabi-g++ qemu-system-arm)
cross_test(arm.cortex_m0 "${cross}" cortex_m0 arm-none-eabi-g++ qemu-system-arm)
cross_test(arm.cortex_m55 "${cross}" cortex_m55 arm-none-eabi-g++ qemu-system-arm)
cross_test(arm.aarch64 "${cross}" aarch64 aarch64-linux-gnu-g++ qemu-aarch64)
cross_test(riscv32 "${cross}" riscv32 riscv64-unknown-elf-g++ qemu-system-riscv32)

find_program(make_path make NO_CACHE)
find_program(python_path python3 NO_CACHE)
add_test(NAME arm.c_project COMMAND "${make_path}" -C "${PROJECT_SOURCE_DIR}/firmware/c_project" --always-make run
    "BUILD=${CMAKE_CURRENT_BINARY_DIR}/c_project" "IMPORTER=$<TARGET_FILE:ctnn-import>" "BOOST=${CTNN_BOOST_INCLUDE_DIR}/boost")
add_test(NAME arm.mlperf_tiny COMMAND "${python_path}" "${PROJECT_SOURCE_DIR}/benchmarks/cortex_m/mlperf_tiny.py"
    $<TARGET_FILE:ctnn-import> "${CTNN_REAL_MODELS}" --check)
get_test_property(arm.cortex_m4 DISABLED lacks_tools)
set_tests_properties(arm.c_project arm.mlperf_tiny PROPERTIES
    LABELS wide ENVIRONMENT "BOOST_INCLUDE_DIR=${CTNN_BOOST_INCLUDE_DIR}")
if(lacks_tools OR NOT make_path)
    set_tests_properties(arm.c_project PROPERTIES DISABLED ON)
endif()
if(lacks_tools OR NOT python_path OR NOT CTNN_REAL_MODELS)
    set_tests_properties(arm.mlperf_tiny PROPERTIES DISABLED ON)
endif()
