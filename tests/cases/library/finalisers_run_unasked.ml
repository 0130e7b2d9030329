(* Finalisers and alarms run in a program that only allocates. No finaliser interrupts another. *)
exception Alarm

let churn () = ignore (Sys.opaque_identity (Array.make 1000 0))
let finalised = ref 0 and is_inside = ref false

let finalise _ =
  assert (not !is_inside);
  is_inside := true;
  Gc.full_major ();
  is_inside := false;
  incr finalised

let () =
  for i = 1 to 20 do Gc.finalise finalise (Sys.opaque_identity (ref i)) done;
  while !finalised < 10 do churn () done;
  print_endline "finalised";
  let armed = ref true in
  try
    ignore (Gc.create_alarm (fun () -> if !armed then (armed := false; raise Alarm)));
    let rec forever () = churn (); forever () in
    forever ()
  with Alarm -> print_endline "alarm"
(* varies: counts, with when the collector runs *)
