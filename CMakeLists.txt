cmake_minimum_required(VERSION 3.25)
project(Miser VERSION 0.1.0 LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O1")  # -O2 adds a fifth to the time of a first build.
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
set(CMAKE_CXX_FLAGS_QUICK "-O0")
# For clang, whose libFuzzer needs the coverage counters. One build serves the tests and the fuzzer.
set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -DMISER_SANITIZED \
  -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# A designated initialiser that leaves fields at their defaults is house style, not an oversight.
set(warning_options -Wall -Wextra -Werror -Wno-missing-field-initializers)
add_compile_options(${warning_options})
# g++ 12 takes the spare room of an absl::InlinedVector for uninitialised data. clang-tidy keeps this check.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# What x86-64 does anyway. Elsewhere `char` may be unsigned, and a * b + c may be rounded only once.
set(uniform_arithmetic -fsigned-char -ffp-contract=off)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(${uniform_arithmetic})
endif()
option(MISER_FULLY_OPTIMISED "Build the compiler at -O2" OFF)
if(MISER_FULLY_OPTIMISED)
  add_compile_options(-O2 -Wno-error)  # There g++ 12 warns of the C++ library's own code.
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(fmt REQUIRED)
enable_testing()

# Most of a file's build time goes on the templates that its neighbours instantiate too. So an optimised build
# compiles each folder as one unit, and the private names of a folder's files must differ.
function(compile_by_folder target)
  if(CMAKE_BUILD_TYPE STREQUAL Debug)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # g++ takes an included .cpp file for a header, where private types would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes the library miser_NAME from every C++ file under the current folder.
function(miser_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(miser_${name} STATIC ${sources})
  target_link_libraries(miser_${name} PUBLIC ${ARGN})
  compile_by_folder(miser_${name} ${sources})
endfunction()

foreach(folder support ir frontend passes backend runtime driver commands tests)
  add_subdirectory(${folder})
endforeach()

# These are projects of their own, which their tests build. This target tells editors and clang-tidy their flags.
file(GLOB outside_sources CONFIGURE_DEPENDS labs/*/*.cpp samples/*/*.cpp)
add_library(outside_projects OBJECT EXCLUDE_FROM_ALL ${outside_sources})
target_link_libraries(outside_projects miser_commands)
target_include_directories(outside_projects PRIVATE labs)
target_compile_options(outside_projects PRIVATE -Wno-unused-parameter)

if(NOT MISER_ONLY_RUNTIME)  # See runtime/CMakeLists.txt.
  include(packaging/library.cmake)
  include(packaging/install.cmake)
endif()
