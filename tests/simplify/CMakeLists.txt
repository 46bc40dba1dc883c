ctnn_suite(simplify pruning.cpp simplified.cpp sparse.cpp)
target_link_libraries(test_simplify PRIVATE test_data)
target_include_directories(test_simplify PRIVATE ..)

# Parsing and optimising would be most of their cost.
target_compile_options(test_simplify PRIVATE -O0)
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(test_simplify PROPERTIES UNITY_BUILD ON)
endif()

ctnn_must_fail_each()
