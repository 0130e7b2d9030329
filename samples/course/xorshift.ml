(* Marsaglia's generator, on 64-bit integers, with shifts by a variable. *)
let next state a b c =
  let state = Int64.logxor state (Int64.shift_left state a) in
  let state = Int64.logxor state (Int64.shift_right_logical state b) in
  Int64.logxor state (Int64.shift_left state c)

let () =
  let state = ref 88172645463325252L and a, b, c = Sys.opaque_identity (13, 7, 17) in
  for _ = 1 to 10_000 do state := next !state a b c done;
  print_int (Int64.to_int (Int64.shift_right_logical !state 8)); print_newline ()
