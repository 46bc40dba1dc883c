# Installs the headers, the importer, and the package that find_package(ctnn) reads.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

block()
    set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/ctnn")

    install(DIRECTORY include/ctnn TYPE INCLUDE)
    install(FILES LICENSE TYPE DOC)
    install(TARGETS ctnn EXPORT ctnn INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT ctnn NAMESPACE ctnn:: FILE targets.cmake DESTINATION "${package_folder}")
    if(TARGET ctnn-import)
        install(TARGETS ctnn-import EXPORT importer)
        install(EXPORT importer FILE importer_target.cmake DESTINATION "${package_folder}")
    endif()

    write_basic_package_version_file(ctnn-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
    install(DIRECTORY cmake/build_step DESTINATION "${package_folder}")
    install(FILES
        "${PROJECT_BINARY_DIR}/ctnn-config-version.cmake"
        cmake/boost.cmake
        cmake/build_step.cmake
        cmake/check_rows.cmake
        cmake/ctnn-config.cmake
        cmake/generated_header.cmake
        cmake/host_program.cmake
        cmake/import.cmake
        cmake/quantize.cmake
        cmake/train.cmake
        cmake/verify.cmake
        DESTINATION "${package_folder}")
endblock()
