# A project of its own, which scripts/check-install builds against the installed library.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(rsa-gpu 0.1 REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE rsa-gpu::rsa)
