(* A handler goes on from the paths that raise. *)
exception Negative of int

let[@inline never] cheap n = if n < 0 then raise Exit else n
let[@inline never] costly n = if n < 0 then raise (Negative n) else n
let[@inline never] total n = n + 1
let catches_cheap n = try cheap n with _ -> 0
let catches_costly n = try costly n with _ -> 0
let wraps n = try cheap n with _ -> raise (Negative n)
let never_catches n = try total n with _ -> raise (Negative n)
