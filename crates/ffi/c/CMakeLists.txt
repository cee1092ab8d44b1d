# A project of a game's own, which finds the packed library by CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.16)
project(theft C)

find_package(townsfolk 0.1 REQUIRED)
add_executable(theft theft.c)
target_link_libraries(theft PRIVATE townsfolk::townsfolk)
