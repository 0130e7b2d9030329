# These two registers belong to generated code: see machine.S.
set(x86_64_runtime_options -ffixed-r14 -ffixed-r15)
