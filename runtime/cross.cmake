# The runtime for each target but the host's, once `./dev cross` has fetched what that needs. It goes into
# lib/miser/PROCESSOR with that target's collector, so an installation and a package carry both.
set(MISER_CROSS_ROOT ${PROJECT_SOURCE_DIR}/build-cross/root CACHE PATH "Where other targets' libgc-dev is unpacked")
set(cross_runtimes "")

function(add_cross_runtime processor)
  set(tools ${processor}-linux-gnu)
  file(GLOB collector CONFIGURE_DEPENDS ${MISER_CROSS_ROOT}/usr/lib/${tools}/libgc.a)
  find_program(compiler ${tools}-g++ NO_CACHE)
  set(folder ${PROJECT_BINARY_DIR}/lib/miser/${processor})
  if(NOT collector OR NOT compiler)
    file(REMOVE_RECURSE ${folder})  # It would go stale.
    return()
  endif()

  # A CMake project has one compiler for each language, so this one is run by hand.
  file(GLOB own_sources CONFIGURE_DEPENDS ${processor}/*.cpp ${processor}/*.S)
  set(objects "")
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${processor})
  foreach(source IN LISTS runtime_sources own_sources)
    cmake_path(GET source FILENAME name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${processor}/${name}.o)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM
      COMMENT "Building ${name} for ${processor}"
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${compiler} -std=c++20 ${warning_options} ${runtime_options} ${runtime_cxx_options}
        ${${processor}_runtime_options} -I${PROJECT_SOURCE_DIR} -idirafter ${MISER_CROSS_ROOT}/usr/include
        -MD -MF ${object}.d -c ${source} -o ${object})
    list(APPEND objects ${object})
  endforeach()

  add_custom_command(OUTPUT ${folder}/libmiser_runtime.a DEPENDS ${objects} ${collector} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${CMAKE_COMMAND} -E copy ${collector} ${folder}
    COMMAND ${CMAKE_COMMAND} -E copy ${MISER_CROSS_ROOT}/usr/share/doc/libgc-dev/copyright ${folder}/libgc.copyright
    COMMAND ${tools}-ar qcs ${folder}/libmiser_runtime.a ${objects})
  add_custom_target(miser_runtime_${processor} DEPENDS ${folder}/libmiser_runtime.a)
  set(cross_runtimes ${cross_runtimes} miser_runtime_${processor} PARENT_SCOPE)
endfunction()

foreach(processor IN LISTS processors)
  if(NOT processor STREQUAL CMAKE_SYSTEM_PROCESSOR AND NOT MISER_ONLY_RUNTIME)
    add_cross_runtime(${processor})
  endif()
endforeach()
