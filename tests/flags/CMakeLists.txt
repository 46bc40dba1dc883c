ctnn_test(fast_math fast_math.cpp)
target_compile_options(test_fast_math PRIVATE -O3 -march=native -ffast-math)
target_link_options(test_fast_math PRIVATE -ffast-math)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # Without the optimiser nothing is inlined, so the linker has the most to choose from.
    foreach(side IN ITEMS sse2 avx2)
        add_library(${side}_side OBJECT ${side}_side.cpp)
        target_link_libraries(${side}_side PRIVATE ctnn::ctnn ctnn_warnings ctnn_catch)
        target_compile_options(${side}_side PRIVATE -O0)
    endforeach()
    target_compile_options(avx2_side PRIVATE -march=x86-64-v3)
    ctnn_test(sse2_linked_first $<TARGET_OBJECTS:sse2_side> $<TARGET_OBJECTS:avx2_side>)
    ctnn_test(avx2_linked_first $<TARGET_OBJECTS:avx2_side> $<TARGET_OBJECTS:sse2_side>)

    # No function of ours may have a name that both objects could share.
    add_test(NAME symbols.per_target COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/per_target.sh" "${CMAKE_NM}"
        $<TARGET_OBJECTS:avx2_side> for_avx2_fma)
endif()
