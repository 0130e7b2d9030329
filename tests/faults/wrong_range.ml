(* The test does not keep `i + 1` in bounds. *)
let[@inline never] next items i = if i >= 0 && i < Array.length items then items.(i + 1) else 0
let () = try print_int (next (Array.make 2 7) (Sys.opaque_identity 1)) with Invalid_argument why -> print_string why
