miser_library(frontend miser_support)
if(TARGET miser_ir)
  target_link_libraries(miser_frontend PUBLIC miser_ir)
endif()
