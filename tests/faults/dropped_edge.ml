(* `positive` is inlined under a handler. *)
let positive n = if n < 0 then raise Exit else n
let[@inline never] guarded n = try positive n with Exit -> 0
let () = print_int (guarded (Sys.opaque_identity (-1)))
