(* An exception edge ends the scopes that it leaves. *)
let f (start : &int) : int =
  let mutable seen = start in
  try
    let inner = 1 in (* note *)
    seen <- &inner;
    raise Exit
  with Exit -> !seen (* error: borrow-escapes *)
