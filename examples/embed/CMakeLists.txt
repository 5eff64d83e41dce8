cmake_minimum_required(VERSION 4.4)
project(embed LANGUAGES CXX)

set(OCTARAY_GIT_URL "" CACHE STRING "Where to fetch octaray from. Left empty, the installed one is used.")
set(OCTARAY_GIT_TAG main CACHE STRING "The commit to fetch")

if(OCTARAY_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(octaray GIT_REPOSITORY ${OCTARAY_GIT_URL} GIT_TAG ${OCTARAY_GIT_TAG})
  FetchContent_MakeAvailable(octaray)
else()
  find_package(octaray 0.1 REQUIRED)
endif()

add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE octaray::octaray)
