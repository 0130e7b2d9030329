# The library's source, for the compiler to embed.
file(GLOB library_files CONFIGURE_DEPENDS stdlib/*.ml stdlib/*.mli stdlib/*.txt)
set(library_list "")
foreach(path IN LISTS library_files)
  get_filename_component(name ${path} NAME)
  string(MAKE_C_IDENTIFIER ${name} identifier)
  string(APPEND library_list "LIBRARY_FILE(${identifier}, \"${name}\", \"${path}\")\n")
endforeach()
file(CONFIGURE OUTPUT library_files.inc CONTENT "${library_list}")

add_library(miser_library_text STATIC library_text.cpp)
target_include_directories(miser_library_text PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# A compiler cache cannot see through .incbin.
set_target_properties(miser_library_text PROPERTIES CXX_COMPILER_LAUNCHER "")
set_source_files_properties(library_text.cpp PROPERTIES OBJECT_DEPENDS "${library_files}")

# What every compiled program is linked with: `cc program.o libmiser_runtime.a -l:libgc.a -lm`. It is C++ that
# needs nothing of libstdc++ at run time, and is optimised even when the compiler is not.
file(GLOB runtime_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER runtime_sources EXCLUDE REGEX "/library_text\\.cpp$")
set(runtime_options -O2 -g0 -U_GLIBCXX_ASSERTIONS -fPIE -ffunction-sections -fno-strict-aliasing -fno-stack-protector
  ${uniform_arithmetic})
set(runtime_cxx_options -fno-exceptions -fno-rtti -fno-threadsafe-statics)

# Each target has a folder, with the name that `uname -m` gives its processor.
set(processors x86_64 aarch64)
if(NOT CMAKE_SYSTEM_PROCESSOR IN_LIST processors)
  message(FATAL_ERROR "Miser has no runtime for ${CMAKE_SYSTEM_PROCESSOR}. docs/targets.md tells how to add one.")
endif()
foreach(processor IN LISTS processors)
  include(${processor}/options.cmake)
endforeach()
include(cross.cmake)
set(cross_runtimes ${cross_runtimes} PARENT_SCOPE)

# Only g++ can reserve the runtime's registers, so a build by clang has g++ make the runtime. The address sanitizer
# cannot follow a conservative collector, so the sanitized runtime only traps at each undefined operation.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
    set(traps "-fsanitize=undefined -fsanitize-undefined-trap-on-error")
  endif()
  include(ExternalProject)
  ExternalProject_Add(miser_runtime SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR by_gcc BUILD_ALWAYS ON
    CMAKE_ARGS -DCMAKE_CXX_COMPILER=g++ -DMISER_ONLY_RUNTIME=ON "-DCMAKE_CXX_FLAGS=${traps}"
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target miser_runtime miser_hosted
    INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_directory lib ${PROJECT_BINARY_DIR}/lib)
  return()
endif()

file(GLOB host_sources CONFIGURE_DEPENDS ${CMAKE_SYSTEM_PROCESSOR}/*.cpp ${CMAKE_SYSTEM_PROCESSOR}/*.S)
add_library(miser_runtime STATIC ${runtime_sources} ${host_sources})
set_target_properties(miser_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_options(miser_runtime PRIVATE ${runtime_options} "$<$<COMPILE_LANGUAGE:CXX>:${runtime_cxx_options}>")
target_compile_options(miser_runtime PUBLIC ${${CMAKE_SYSTEM_PROCESSOR}_runtime_options})
target_link_libraries(miser_runtime PUBLIC -l:libgc.a m)

# The same primitives for the Cmm interpreter, which loads them: see hosted/hosted.h.
list(FILTER runtime_sources EXCLUDE REGEX "/(allocator|audit|ephemerons|main|nursery|stack|stress|weak)\\.cpp$")
add_library(miser_hosted MODULE hosted/hosted.cpp ${runtime_sources})
set_target_properties(miser_hosted PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_options(miser_hosted PRIVATE -O1 -g0 -fno-strict-aliasing -fno-exceptions)
target_link_options(miser_hosted PRIVATE LINKER:--no-undefined,--no-as-needed)
target_link_libraries(miser_hosted PRIVATE m)
add_dependencies(miser_runtime miser_hosted)
