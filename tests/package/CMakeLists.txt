# Each way in which another project can use ctnn. `./dev newest` tries the two package managers.
foreach(way IN ITEMS find_package fetch_content cross_build include_path single_header mingw libcxx)
    add_test(NAME package.${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/use_ctnn.sh" ${way}
        "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/${way}" "${CTNN_BOOST_INCLUDE_DIR}"
        $<TARGET_FILE:ctnn-import>)
    set_tests_properties(package.${way} PROPERTIES LABELS wide
        SKIP_RETURN_CODE 77 ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
