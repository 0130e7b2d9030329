(* One function at a time. A path that allocates makes its set `top`, whatever the other paths do. *)
let sum a b = a + b
let pair a b = (a + 1, b)
let positive n = if n > 0 then Some n else None
let constant n = if n > 0 then Some 1 else None
