(* A stored value may not be forwarded to a load past a store through another name. *)
let[@inline never] overwrite (a : int ref) (b : int ref) = a := 1; b := 2; !a
let[@inline never] overwrite_item (items : int array) i j = items.(i) <- 3; items.(j) <- 4; items.(i)

let () =
  let cell = ref 0 and items = Array.make 2 0 and one = Sys.opaque_identity 1 in
  print_int (overwrite cell (ref 0)); print_int (overwrite cell (Sys.opaque_identity cell));
  print_int (overwrite_item items 0 one); print_int (overwrite_item items 1 one); print_newline ()
