# The labs in C++, built against an installed Miser or its build folder. labs/check runs this for you.
cmake_minimum_required(VERSION 3.25)
project(MiserLabs LANGUAGES CXX)
find_package(Miser 0.1 REQUIRED)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A lab's program is its main.cpp and the student's file, or the file that the variable LAB-work names.
function(add_lab lab file)
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/${lab})  # A handout may hold only some labs.
    return()
  endif()
  set(${lab}-work ${PROJECT_SOURCE_DIR}/${lab}/${file} CACHE FILEPATH "The file to be checked")
  add_executable(lab-${lab} ${lab}/main.cpp ${${lab}-work})
  target_link_libraries(lab-${lab} Miser::compiler)
  target_include_directories(lab-${lab} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(lab-${lab} PRIVATE -Wall)
endfunction()

add_lab(1-liveness liveness.cpp)
add_lab(4-merge merge.cpp)
add_lab(5-type-join join.cpp)
add_lab(6-closures closures.cpp)
