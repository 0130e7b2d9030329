(* The address of the load is invariant, but a store through another name changes what is there. *)
let[@inline never] grow (limit : int ref) (other : int ref) =
  let turns = ref 0 in
  while !limit < 100 && !turns < 1000 do other := !other + 7; incr turns done;
  !turns

let () =
  let cell = ref 0 in
  print_int (grow cell (Sys.opaque_identity cell)); print_newline ()
