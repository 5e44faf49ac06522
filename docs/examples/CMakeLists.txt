cmake_minimum_required(VERSION 3.21)
project(my_games LANGUAGES CXX)

if(GRUNDY_URL)
  include(FetchContent)
  FetchContent_Declare(grundy GIT_REPOSITORY ${GRUNDY_URL} GIT_TAG main)
  FetchContent_MakeAvailable(grundy)
else()
  find_package(grundy 1.0 REQUIRED)
endif()

add_executable(library library.cpp)
target_link_libraries(library PRIVATE grundy::grundy)

grundy_add_plugin(rook rook.cpp)
