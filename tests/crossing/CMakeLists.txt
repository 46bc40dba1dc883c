add_executable(write_drawn EXCLUDE_FROM_ALL write.cpp)
target_link_libraries(write_drawn PRIVATE ctnn::ctnn ctnn_warnings)
target_compile_options(write_drawn PRIVATE -O0)

set(folder "${CMAKE_BINARY_DIR}/ctnn_generated/drawn")
file(MAKE_DIRECTORY "${folder}")
add_custom_command(OUTPUT "${folder}/written.hpp" COMMAND write_drawn "${folder}" DEPENDS write_drawn VERBATIM)
add_custom_target(drawn_headers DEPENDS "${folder}/written.hpp")
add_dependencies(ctnn_generated_headers drawn_headers)

ctnn_suite(crossing features.cpp one_layer.cpp)
target_include_directories(test_crossing PRIVATE "${folder}")
target_compile_options(test_crossing PRIVATE -O0) # Each network runs for a moment.
add_dependencies(test_crossing drawn_headers)
