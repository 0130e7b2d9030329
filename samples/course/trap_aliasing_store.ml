(* A store through another name may change a cell. So no value may be forwarded past one, and no load delayed. *)
let[@inline never] overwrite (a : int ref) (b : int ref) = a := 1; b := 2; !a
let[@inline never] overwrite_item (items : int array) i j = items.(i) <- 3; items.(j) <- 4; items.(i)
let[@inline never] less_old n (a : int ref) (b : int ref) = let old = !a in b := 0; n - old

let () =
  let cell = ref 0 and items = Array.make 2 0 and one = Sys.opaque_identity 1 in
  print_int (overwrite cell (ref 0)); print_int (overwrite cell (Sys.opaque_identity cell));
  print_int (overwrite_item items 0 one); print_int (overwrite_item items 1 one);
  print_int (less_old (one + 6) cell (Sys.opaque_identity cell)); print_newline ()
