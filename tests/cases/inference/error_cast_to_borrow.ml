(* No `dyn` holds a borrow, so nothing could lend one to a cast. *)
let read (d : dyn) = !(d :?> (&int)) (* error: dispatch-type *)
