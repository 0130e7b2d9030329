(* A union's content is a tuple only once a test has said so: its fields may not be loaded any sooner. *)
let[@inline never] second keep (d : dyn) =
  let d = d :?> (int or int * int) in
  let a = if d :? (int * int) then fst (d :?> (int * int)) else 0 in
  let e = if keep then d else dyn (a, a + 1) in
  for i = 1 to a do print_int i done;
  if e :? (int * int) then snd (e :?> (int * int)) else 0

let () =
  List.iter
    (fun (keep, d) -> Printf.printf " %d\n" (second keep d))
    (Sys.opaque_identity [ (true, dyn 7); (false, dyn 7); (true, dyn (2, 9)); (false, dyn (2, 9)) ])
