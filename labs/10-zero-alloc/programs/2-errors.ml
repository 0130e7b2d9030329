(* Paths that raise are counted apart from those that return. *)
exception Negative of int

let cheap n = if n < 0 then raise Exit else n
let costly n = if n < 0 then raise (Negative n) else n
let always n = raise (Negative n)
let before n = let kept = Sys.opaque_identity (n, n) in if n < 0 then raise Exit else kept
let after n = if n < 0 then raise Exit else (n, n)
