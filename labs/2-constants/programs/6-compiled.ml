(* Real code, with calls, handlers, floats and data. Its tagged arithmetic is full of constants. *)
let cost items =
  let width = 8 and margin = 2 in
  let inner = width - (2 * margin) in
  let total = ref 0 in
  for item = 1 to items do
    if inner > 0 then total := !total + (item * (inner * inner)) else total := 0
  done;
  !total

let () =
  print_int (cost 50);
  print_newline ();
  print_float (try List.assoc 2 [ (1, 0.5) ] with Not_found -> 1.5 *. 3.);
  print_newline ()
