cmake_minimum_required(VERSION 3.21)
project(tutorial LANGUAGES CXX)

if(GRUNDY_URL)
  include(FetchContent)
  set(GRUNDY_ENGINE ON)
  FetchContent_Declare(grundy GIT_REPOSITORY ${GRUNDY_URL} GIT_TAG main)
  FetchContent_MakeAvailable(grundy)
else()
  find_package(grundy 1.1 REQUIRED COMPONENTS engine)
endif()

add_executable(tutorial tutorial.cpp)
target_link_libraries(tutorial PRIVATE grundy::engine)
