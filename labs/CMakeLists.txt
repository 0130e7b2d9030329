# A lab in C++ is one file. It makes two programs in build/labs: one from the student's file, one from the solution.
function(add_lab lab file)
  string(SUBSTRING ${lab} 0 1 number)
  add_executable(lab-${lab} ${lab}/${file})
  add_executable(lab-${lab}-solution solutions/lab${number}_${file})
  foreach(target lab-${lab} lab-${lab}-solution)
    target_link_libraries(${target} ${ARGN})
    target_compile_options(${target} PRIVATE -O0 -Wno-unused-parameter)
  endforeach()
endfunction()

add_library(liveness_checker OBJECT 1-liveness/checker.cpp)
target_link_libraries(liveness_checker miser_ir)
target_compile_options(liveness_checker PRIVATE -O0)
add_lab(1-liveness liveness.cpp liveness_checker miser_ir)

# These are the whole compiler. The functions that they define are weak in Miser's libraries, so the linker takes the lab's.
add_library(miser_main OBJECT ../commands/main.cpp)
target_link_libraries(miser_main miser_commands)
add_lab(4-merge merge.cpp miser_main miser_commands)
add_lab(5-type-join join.cpp miser_main miser_commands)
