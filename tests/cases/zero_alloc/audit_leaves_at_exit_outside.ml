(* The call ends when exit is called, so what at_exit functions allocate is not charged to it. *)
(* measured: quit div=0 *)
(* measured: farewell nor>0 *)
let[@inline never] farewell n = print_string ("bye " ^ string_of_int n)
let[@zero_alloc strict] quit () : unit = exit 0

let () =
  at_exit (fun () -> farewell (Sys.opaque_identity 1));
  quit ()
