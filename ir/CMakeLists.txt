miser_library(ir miser_support)
