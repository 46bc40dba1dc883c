include("${PROJECT_SOURCE_DIR}/cmake/symbols.cmake")

# ctnn_example(<name> <what its output must match> [argument...]): a program that is also a test.
function(ctnn_example name expected)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE ctnn::ctnn ctnn_warnings)
    add_test(NAME example.${name} COMMAND ${name} ${ARGN})
    if(expected)
        set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
    endif()
endfunction()

set(data "${PROJECT_SOURCE_DIR}/data")

ctnn_example(xor "0 0 .* -9.9991 -> 0.0000454")
target_compile_options(xor PRIVATE -O0) # Optimising would double the wait, to save a moment of drawing.

ctnn_example(iris "is virginica" 5.9 3.0 5.1 1.8)
ctnn_import(iris ${data}/iris.csv NAME iris CLASSIFY species)
ctnn_holds_no_training(iris main)

ctnn_example(gallery "total +838 " "${CMAKE_CURRENT_BINARY_DIR}/pictures")
ctnn_import(gallery ${data}/iris.csv NAME petals CLASSIFY species IGNORE sepal_length sepal_width)
target_compile_options(gallery PRIVATE -O0)

add_subdirectory(prove)

# The rest spend their time in the compiler, where a sanitizer has nothing to see.
if(CTNN_SANITIZE)
    return()
endif()

ctnn_example(train_and_prove "")

ctnn_example(digits "")
ctnn_import(digits ${data}/digits.csv NAME digits CLASSIFY digit)
ctnn_train(digits NAME deep_reader HEADER digits_recipes.hpp
    ARGUMENTS "recipes::start<recipes::deep>(1)" recipes::parts recipes::thorough)

ctnn_example(wine_search "<- kept")
ctnn_import(wine_search ${data}/wine.csv NAME wine CLASSIFY class)

ctnn_example(gru_stream "-1.00 +-0.[456][0-9]  -0.5")

ctnn_example(conv_stream "lowers the noise by 1[0-9] dB")
target_compile_options(conv_stream PRIVATE -O0)
