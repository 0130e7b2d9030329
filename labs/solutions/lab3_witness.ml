(* [check] allocates only when it raises. [clamp] catches that and returns. *)
exception Negative of int

let[@inline never] check n = if n < 0 then raise (Negative n) else n
let[@inline never] clamp n = try check n with Negative _ -> 0
let () = print_int (clamp (Sys.opaque_identity (-1)))
