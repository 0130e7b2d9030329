miser_library(passes miser_ir)
