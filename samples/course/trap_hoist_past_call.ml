(* The loop has no store of its own, but the function that it calls has one. *)
let[@inline never] drain (level : int ref) = level := !level - 3

let[@inline never] turns_to_empty level =
  let turns = ref 0 in
  while !level > 0 && !turns < 1000 do drain level; incr turns done;
  !turns

let () = print_int (turns_to_empty (Sys.opaque_identity (ref 50))); print_newline ()
