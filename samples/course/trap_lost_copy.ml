(* The lost copy: the old value of a loop's variable is read after the loop, when the new one has been made. *)
let[@inline never] last_below limit =
  let x = ref 1 and old = ref 0 in
  while (old := !x; x := !x * 3; !x < limit) do () done;
  !old

let () = print_int (last_below (Sys.opaque_identity 1000)); print_newline ()
