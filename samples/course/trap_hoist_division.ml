(* The division is invariant, but the loop may not run, and then the divisor is zero. *)
let[@inline never] share total people =
  let given = ref 0 and person = ref 1 in
  while !person <= people do given := !given + !person + (total / people); incr person done;
  !given

let () = for people = 0 to 3 do print_int (share 100 (Sys.opaque_identity people)); print_newline () done
