(* A branch that exits gives no value, so it does not make the other branches' blocks escape. *)

let[@zero_alloc strict] option sign x =
  let found = if sign > 0 then Some x else if sign < 0 then exit 1 else None in
  match found with Some value -> value | None -> 0

let[@zero_alloc strict] counter fails x =
  let count = if fails then exit 2 else ref x in
  incr count;
  !count

let[@zero_alloc strict] closure fails x =
  let add = if fails then exit 3 else fun y -> x + y in
  add 1

let () = Printf.printf "%d %d %d\n" (option 1 5) (counter false 5) (closure false 6)
