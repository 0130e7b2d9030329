(* Every way out raises, but the tuple was built before a raise_notrace. *)
let[@zero_alloc] give_up (n : int) : unit = (* error: zero-alloc *)
  try
    ignore (Sys.opaque_identity (n, n)); (* note *)
    raise_notrace Exit
  with Exit -> failwith "gave up"
