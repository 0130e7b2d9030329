(* The optimiser does not believe the assumption, so the handler still runs. *)
let[@zero_alloc assume never_raises] lookup (table : int array) i = table.(i) (* contradiction: assume *)

let[@zero_alloc] lookup_or_zero table i = try lookup table i with Invalid_argument _ -> 0

let () = print_int (lookup_or_zero [| 7 |] (Sys.opaque_identity 3))
