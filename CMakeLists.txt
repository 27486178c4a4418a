cmake_minimum_required(VERSION 3.25)
project(rsa-gpu VERSION 0.2.0 LANGUAGES C CXX)

option(RSA_CUDA "Build the CUDA engine if nvcc is found" ON)
option(RSA_TESTS "Build the tests" ON)
option(RSA_BENCHMARKS "Build the benchmarks" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Compilers)
include(Cuda)
include(Libraries)

if(RSA_HAS_CUDA)
  add_subdirectory(kernels)
endif()
foreach(part base space
  io formats/models formats/tables formats/corpus formats/datasets formats/results
  math compare compare/whole devices/cpu devices/cuda devices
  report/analysis report tasks/plan tasks/study tasks/eval tasks/spectrum tasks/count tasks cli)
  add_subdirectory(src/${part})
endforeach()
include(Version)
include(SharedLibrary)
add_subdirectory(python)
include(Install)

if(RSA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RSA_BENCHMARKS)
  add_subdirectory(bench)
endif()
