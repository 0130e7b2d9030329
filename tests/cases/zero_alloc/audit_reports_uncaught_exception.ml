(* exit: 2 *)
(* measured: refuse exn=1 *)
exception Refused of int

let[@zero_alloc] refuse n : unit = raise (Refused n)

let () =
  print_string "asking";
  refuse (Sys.opaque_identity 3)
