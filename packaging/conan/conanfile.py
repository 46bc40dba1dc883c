"""The Conan recipe: `conan create packaging/conan -s compiler.cppstd=20`. It packages this tree, without ctnn-import."""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy


class Ctnn(ConanFile):
    name = "ctnn"
    description = "Neural networks that the compiler builds, trains and checks"
    license = "BSL-1.0"
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    default_options = {"boost/*:header_only": True}

    @property
    def root(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def set_version(self) -> None:
        self.version = re.findall(r"project\(ctnn VERSION (\S+)", (self.root / "CMakeLists.txt").read_text())[0]

    def export_sources(self) -> None:
        for pattern in ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*"):
            copy(self, pattern, self.root, self.export_sources_folder)

    def requirements(self) -> None:
        self.requires("boost/[>=1.74]", transitive_headers=True)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def layout(self) -> None:
        cmake_layout(self)

    def package_id(self) -> None:
        self.info.clear()

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables.update(BUILD_TESTING=False, CTNN_BUILD_IMPORTER=False)
        toolchain.generate()

    def package(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.install()
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        # find_package(ctnn) reads ctnn's own package, which has its CMake functions too.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["share/cmake/ctnn"]
