# The page's source, for the compiler to embed.
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.txt)
set(page_list "")
foreach(path IN LISTS page_files)
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR}/page ${path})
  string(MAKE_C_IDENTIFIER ${name} identifier)
  string(APPEND page_list "PAGE_FILE(${identifier}, \"${name}\", \"${path}\")\n")
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "${page_list}")

add_library(miser_page_files STATIC page_files.cpp)
target_include_directories(miser_page_files PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# A compiler cache cannot see through .incbin.
set_target_properties(miser_page_files PROPERTIES CXX_COMPILER_LAUNCHER "")
set_source_files_properties(page_files.cpp PROPERTIES OBJECT_DEPENDS "${page_files}")
