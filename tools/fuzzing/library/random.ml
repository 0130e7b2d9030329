(* fuzz: Random Random.State *)
(* skip: Random.self_init Random.State.make_self_init *)

let int = any_int

let random_state_t =
  pool (fun () -> Random.State.make ((array int).draw ())) (fun state -> say_int Random.State.(bits (copy state)))

let () = before_each_sequence (fun () -> Random.init (bits ()))
