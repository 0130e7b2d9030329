# These two registers belong to generated code: see machine.S.
set(aarch64_runtime_options -ffixed-x27 -ffixed-x28)
