# cmake -DLIBRARY=<the folder ctnn/> -P check.cmake
# Fails unless includes run one way, the core stays freestanding, and each header opens with its purpose and technique.
cmake_minimum_required(VERSION 3.25)

# What each part may include besides itself. A part is a folder, or a header beside the folders.
set(uses_meta "")
set(uses_math meta)
set(uses_definitions ${uses_math} math layers)
set(uses_kernels ${uses_definitions} definitions)
set(uses_layers ${uses_math} math definitions kernels)
set(uses_network ${uses_layers} layers)
set(peers train prove quantize simplify mlp.hpp)
foreach(peer IN LISTS peers)
    set(uses_${peer} ${uses_network} network)
endforeach()
set(uses_ctnn.hpp ${uses_network} network ${peers})
set(uses_imported.hpp ${uses_ctnn.hpp} ctnn.hpp)
set(uses_io ${uses_imported.hpp} imported.hpp)

# The walks know no layer by name, so network/ sees only the headers that say what a layer is.
set(layer_contract activation bounds contract forms input layer parameters shape)
# Operations see only those that say where a layer's numbers lie, and which are wanted.
set(layer_geometry kept_blocks layer shape window)
foreach(list IN ITEMS layer_contract layer_geometry)
    list(TRANSFORM ${list} REPLACE ".+" "ctnn/layers/\\0.hpp")
endforeach()

# These are how layers call an operation, and so the only mathematics that knows of kernels.
set(operations math/batch.hpp math/map.hpp math/matrix.hpp math/transpose.hpp)

# All that the core takes from the standard library. None of them needs a heap or an operating system.
set(freestanding array bit concepts cstddef cstdint initializer_list limits new numbers span type_traits utility)

function(check_include header part included)
    if(included MATCHES "^ctnn/([^/]+)")
        set(other "${CMAKE_MATCH_1}")
        if(header IN_LIST operations)
            list(APPEND uses_math definitions kernels)
        endif()
        if(included MATCHES "/\\.\\./" OR NOT (other STREQUAL part OR other IN_LIST uses_${part}))
            message(SEND_ERROR " ${header} includes ${included}, but ${part} may not use ${other}")
        elseif(part STREQUAL "network" AND other STREQUAL "layers" AND NOT included IN_LIST layer_contract)
            message(SEND_ERROR " ${header} includes ${included}, but network may know no layer by name")
        elseif(part MATCHES "^(definitions|kernels)$" AND other STREQUAL "layers" AND NOT included IN_LIST layer_geometry)
            message(SEND_ERROR " ${header} includes ${included}, but an operation may know no layer")
        endif()
    elseif(header STREQUAL "prove/deadline.hpp" AND included STREQUAL "ctime") # Only where there is an operating system.
    elseif(NOT (part STREQUAL "io" OR included IN_LIST freestanding OR included MATCHES "^boost/hana/"))
        message(SEND_ERROR " ${header} includes ${included}, but only io may use a hosted header")
    endif()
endfunction()

function(check_opening header text)
    string(REGEX MATCH "^(//[^\n]*\n)+" opening "${text}")
    if(NOT opening MATCHES "^// [^ \n]" OR opening MATCHES "^// Technique:")
        message(SEND_ERROR " ${header} does not open with its purpose")
    elseif(NOT opening MATCHES "\n// Technique: [^ \n]")
        message(SEND_ERROR " ${header} has no line `// Technique: ...` in its opening comment")
    endif()
endfunction()

# An internal namespace without the target's name would let a linker mix the code of two targets.
function(check_namespaces header text)
    string(REGEX MATCHALL "\nnamespace ctnn::(definitions|detail|io|kernels|math|meta)[^\n]*" opened "${text}")
    list(FILTER opened EXCLUDE REGEX "::inline CTNN_TARGET")
    if(opened OR text MATCHES "\nnamespace ctnn {.*\nnamespace (detail|io)(::[a-z0-9]+)? {")
        message(SEND_ERROR " ${header} opens an internal namespace without ::inline CTNN_TARGET")
    endif()
endfunction()

file(GLOB_RECURSE headers RELATIVE "${LIBRARY}" "${LIBRARY}/*.hpp")
if(NOT headers)
    message(FATAL_ERROR " ${LIBRARY} holds no headers")
endif()

foreach(header IN LISTS headers)
    string(REGEX MATCH "^[^/]+" part "${header}")
    if(NOT DEFINED uses_${part})
        message(SEND_ERROR " ${header} lies in no known part of the library")
    endif()

    file(READ "${LIBRARY}/${header}" text)
    check_opening("${header}" "${text}")
    check_namespaces("${header}" "${text}")
    string(REGEX MATCHALL "\n *# *include *[<\"][^>\"\n]+" includes "${text}")
    foreach(line IN LISTS includes)
        if(line MATCHES "<(.+)")
            check_include("${header}" "${part}" "${CMAKE_MATCH_1}")
        else()
            message(SEND_ERROR " ${header} has an include in quotes: write <ctnn/...>")
        endif()
    endforeach()
endforeach()
