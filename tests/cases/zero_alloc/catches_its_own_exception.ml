(* The allocation is on an error path of the inner call. It is the call that offends. *)
(* summary: descend nor=top exn=top *)
exception Bottom of int * int

let[@zero_alloc] rec descend n m = (* error: zero-alloc *)
  if n = 0 then raise (Sys.opaque_identity (Bottom (n, m)))
  else
    try
      descend (n - 1) m (* note *)
    with Bottom _ -> 0
