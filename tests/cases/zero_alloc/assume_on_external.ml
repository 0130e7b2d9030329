(* summary: distance nor=safe exn=safe div=safe *)
(* measured: distance nor=0 *)
external magnitude : (int[@untagged]) -> (int[@untagged]) = "no_bytecode" "labs" [@@zero_alloc assume strict]

let[@zero_alloc strict] distance a b = magnitude (a - b)

let () = print_int (distance 3 (Sys.opaque_identity 10))
