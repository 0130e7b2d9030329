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
