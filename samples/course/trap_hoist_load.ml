(* The load is invariant and its field immutable, but there is no block to read unless the loop runs. *)
type bonus = Nothing | Each of int

let[@inline never] pay bonus days =
  let total = ref 0 and day = ref 1 in
  while !day <= days do
    (match bonus with Each amount -> total := !total + amount + !day | Nothing -> ());
    incr day
  done;
  !total

let () =
  print_int (pay (Sys.opaque_identity (Each 5)) 4); print_newline ();
  print_int (pay (Sys.opaque_identity Nothing) (Sys.opaque_identity 0)); print_newline ()
