miser_library(support fmt::fmt)
