# ctnn_import(): a data file, a model or a claim as a header that follows the file.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/generated_header.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/host_program.cmake")

cmake_policy(SET CMP0116 NEW) # Ninja takes the absolute paths of a depfile, whatever version the project asks for.

set(CTNN_IMPORTER "" CACHE FILEPATH "A ready-made ctnn-import to use instead of building one")

# Makes the target ctnn-import on first use, unless a top-level build or an installed package has made it.
function(_ctnn_require_importer)
    cmake_path(SET sources NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../tools/import")
    if(TARGET ctnn-import)
        return()
    elseif(CTNN_IMPORTER)
        add_executable(ctnn-import IMPORTED GLOBAL)
        set_target_properties(ctnn-import PROPERTIES IMPORTED_LOCATION "${CTNN_IMPORTER}")
    elseif(EXISTS "${sources}")
        _ctnn_host_program(ctnn-import SOURCE_DIR "${sources}")
    else()
        message(FATAL_ERROR "ctnn_import: this ctnn was installed without ctnn-import; set CTNN_IMPORTER to one.")
    endif()
endfunction()

# ctnn_import(<target> <file> NAME <name> [CLASSIFY <column> | PREDICT <column>...] [IGNORE <column>...]
#             [CATEGORICAL <column>...] [MISSING drop|fill]
#             [DIM <name>=<length>...] [STATE <input>=<output>...] [FIX <input>=<value>...] [OUTPUT <name>...]
#             [INPUTS <file> OUTPUTS <file>] [DOUBLE] [FLOAT] [OPTIONS <argument>...])
function(ctnn_import target file)
    cmake_parse_arguments(PARSE_ARGV 2 arg "DOUBLE;FLOAT" "NAME;CLASSIFY;MISSING;INPUTS;OUTPUTS"
        "PREDICT;IGNORE;CATEGORICAL;DIM;STATE;FIX;OUTPUT;OPTIONS")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "ctnn_import: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
    endif()

    list(TRANSFORM arg_CLASSIFY PREPEND --classify=)
    list(TRANSFORM arg_PREDICT PREPEND --predict=)
    list(TRANSFORM arg_IGNORE PREPEND --ignore=)
    list(TRANSFORM arg_DIM PREPEND --dim=)
    list(TRANSFORM arg_STATE PREPEND --state=)
    list(TRANSFORM arg_FIX PREPEND --fix=)
    list(TRANSFORM arg_OUTPUT PREPEND --output=)
    list(TRANSFORM arg_CATEGORICAL PREPEND --categorical=)
    list(TRANSFORM arg_MISSING PREPEND --missing=)
    list(APPEND arg_OPTIONS ${arg_CATEGORICAL} ${arg_MISSING})
    if(arg_DOUBLE)
        list(APPEND arg_OPTIONS --double)
    endif()
    if(arg_FLOAT)
        list(APPEND arg_OPTIONS --float)
    endif()

    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    set(sources "${file}")
    foreach(samples IN ITEMS INPUTS OUTPUTS)
        if(DEFINED arg_${samples})
            cmake_path(ABSOLUTE_PATH arg_${samples} NORMALIZE)
            string(TOLOWER --${samples} flag)
            list(APPEND arg_OPTIONS ${flag} "${arg_${samples}}")
            list(APPEND sources "${arg_${samples}}")
        endif()
    endforeach()

    _ctnn_require_importer()
    _ctnn_header_path(header ${target} "${arg_NAME}")
    set(check "")
    if(DEFINED arg_INPUTS)
        _ctnn_check_command(check "${header}")
    endif()
    # Only the importer knows which files hold a model's external weights, so it lists them in a depfile.
    add_custom_command(OUTPUT "${header}"
        COMMAND ctnn-import "${file}" --name ${arg_NAME} -o "${header}" --depfile "${header}.d"
            ${arg_CLASSIFY} ${arg_PREDICT} ${arg_IGNORE} ${arg_DIM} ${arg_STATE} ${arg_FIX} ${arg_OUTPUT} ${arg_OPTIONS}
        ${check}
        DEPENDS ctnn-import ${sources}
        DEPFILE "${header}.d"
        COMMENT "Importing ${arg_NAME}.hpp"
        VERBATIM)
    _ctnn_attach_header(${target} "${header}" ${target}_import_${arg_NAME})
    _ctnn_header_needs_ctnn(${target})

    _ctnn_imports_target(all_imports)
    add_dependencies(${all_imports} ${target}_import_${arg_NAME})
endfunction()

# Sets <result> to a COMMAND that runs the checked rows of <header>, if they were too much work for the compiler.
function(_ctnn_check_command result header)
    _ctnn_find_host_compiler()
    set(${result} COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CTNN_HOST_CXX}" "-DHEADER=${header}"
        "-DINCLUDES=$<JOIN:$<TARGET_PROPERTY:ctnn::ctnn,INTERFACE_INCLUDE_DIRECTORIES>,|>"
        -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_rows.cmake" PARENT_SCOPE)
endfunction()

# Sets <result> to the target that stands for every import, those that are yet to be declared included.
function(_ctnn_imports_target result)
    if(NOT TARGET ctnn_imports)
        add_custom_target(ctnn_imports)
    endif()
    set(${result} ctnn_imports PARENT_SCOPE)
endfunction()
