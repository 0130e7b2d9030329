(* The notes lead to the exception that the handler catches, though another is nearer. *)
exception Near of int
exception Far of int

let[@inline never] far n = raise (Far n) (* note *)

let[@inline never] find n =
  if n = 0 then raise (Near n);
  if n = 1 then far n; (* note *)
  n

let[@zero_alloc] total n = (* error: zero-alloc *)
  (try find n with Not_found -> 0) +
  (try find n with Far k -> k) (* note *)
