(* An alarm may itself collect, as one that watches the size of the heap does. *)

let () =
  let rings = ref 0 in
  let alarm = Gc.create_alarm (fun () -> incr rings; ignore (Gc.stat ())) in
  Gc.full_major ();
  let first = !rings in
  Gc.full_major ();
  Gc.delete_alarm alarm;
  Printf.printf "%b %b\n" (first > 0) (!rings > first)

let () =
  let alarm = Gc.create_alarm (fun () -> Gc.compact (); raise Exit) in
  (try Gc.full_major () with Exit -> print_endline "raised");
  for round = 1 to 3 do print_int round done;
  Gc.delete_alarm alarm;
  print_newline ()
