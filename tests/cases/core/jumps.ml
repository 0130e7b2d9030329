(* Jumps leave loops, handlers and functions, and `let mutable` keeps its value across them. *)
let find limit =
  let mutable total = 0 in
  for i = 1 to limit do
    (try
       if i mod 2 = 0 then [%continue];
       if i > 7 then [%break];
       if total > 100 then [%return -1];
       total <- total + i;
       if i = 3 then raise Exit
     with Exit -> total <- total * limit)
  done;
  total

let caught () = try [%return failwith "inside"] with Failure _ -> 1

let () =
  let mutable cell = ref 0 in
  let mutable rounds = 0 in
  while true do
    incr cell;
    rounds <- rounds + 1;
    if !cell = 2 then cell <- ref 10;
    if rounds = 4 then [%break]
  done;
  Printf.printf "%d %d %d %d\n" (find 10) (find 50) (caught ()) !cell;
  try raise Not_found with Not_found -> print_endline "no stale handler"
