include("${PROJECT_SOURCE_DIR}/cmake/must_fail.cmake")

ctnn_example(robust_xor "near 1 0: 0.9999")
ctnn_must_fail(false_claim.cpp)

# The rest spend their time in the compiler, where a sanitizer has nothing to see.
if(CTNN_SANITIZE)
    return()
endif()

ctnn_example(iris_radius "stays setosa within [01].[0-9]+ cm. At [0-9.]+ cm, the claim is false")
ctnn_import(iris_radius "${PROJECT_SOURCE_DIR}/data/iris.csv" NAME iris CLASSIFY species)

ctnn_example(shipped_copy "not within 0.001: the claim is false")

ctnn_example(controller "Torque at angle 0.2: -0.[345]")
ctnn_verify(controller NAME pushes_back_holds HEADER controller.hpp ARGUMENTS pendulum::controller pendulum::pushes_back)
