# A published table and a published model, as their authors saved them.
if(NOT CTNN_REAL_MODELS)
    add_test(NAME published COMMAND "${CMAKE_COMMAND}" -E echo "CTNN_REAL_MODELS is not set")
    set_tests_properties(published PROPERTIES SKIP_REGULAR_EXPRESSION "is not set")
    return()
endif()

set(keywords "${CTNN_REAL_MODELS}/kws_float_onnx")
ctnn_test(published penguins.cpp keywords.cpp)
ctnn_import(test_published "${CTNN_REAL_MODELS}/penguins.csv" NAME penguins CLASSIFY species MISSING drop)
ctnn_import(test_published "${keywords}/model.onnx" NAME keywords)
ctnn_quantize(test_published NAME keywords_in_int8 ARGUMENTS keywords CALIBRATION "${keywords}/calibration.csv")
target_compile_definitions(test_published PRIVATE KEYWORDS_FOLDER="${keywords}")
