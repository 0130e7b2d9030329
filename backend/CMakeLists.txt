miser_library(backend miser_ir)
