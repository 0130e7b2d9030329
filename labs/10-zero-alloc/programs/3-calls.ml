(* A call stands for its callee's paths. Nothing follows a call that cannot return. *)
exception Negative of int

let[@inline never] check n = if n < 0 then raise (Negative n)
let[@inline never] box n = Some (n + 1)
let[@inline never] fail n = raise (Negative n)
let checked n = check n; n + 1
let boxed n = box n
let both n = let result = box n in check n; result
let cut_short n = if n < 0 then Some (fail n) else None
let unknown f n = f n + 1
let joined a b = a ^ b
