add_custom_target(bench COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile_time/run.sh" USES_TERMINAL)

# About five minutes, so `bench` leaves it out: build the target `sweep` to run it.
add_executable(all_floats EXCLUDE_FROM_ALL all_floats.cpp)
target_link_libraries(all_floats PRIVATE ctnn::ctnn ctnn_warnings)
add_custom_target(sweep COMMAND all_floats USES_TERMINAL)

# run.sh compiles these two itself. They are listed for the linter.
add_library(compile_time_sources OBJECT EXCLUDE_FROM_ALL compile_time/ctnn.cpp compile_time/yardstick.cpp)
target_link_libraries(compile_time_sources PRIVATE ctnn::ctnn)
target_compile_definitions(compile_time_sources PRIVATE IN=2 HIDDEN=4 OUT=2 ACTIVATION=sigmoid ROWS=4 EPOCHS=1)

add_subdirectory(prove)
add_subdirectory(run_time)
add_subdirectory(streams)
add_dependencies(bench bench_run_time bench_streams)
