(* The repaired analysis must agree with Miser's on each of these: a blunter rule does not. *)
exception Negative of int

let[@inline never] costly n = if n < 0 then raise (Negative n) else n
let[@inline never] cheap n = if n < 0 then raise Exit else n
let[@inline never] catches_costly n = try costly n with _ -> 0
let[@inline never] catches_cheap n = try cheap n with _ -> 0
let[@inline never] translates n = try costly n with _ -> raise Exit
let[@inline never] wraps n = try cheap n with _ -> raise (Negative n)
let[@inline never] passes_on n = costly n + 1
