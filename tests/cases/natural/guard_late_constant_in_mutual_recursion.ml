(* `step` becomes a constant only after its readers are optimised, and they are then optimised again. *)
let compose f g = let h = f in fun x -> h (g x)
let step = compose pred abs
let[@zero_alloc] rec even n = n = 0 || odd (step n)
and odd n = n <> 0 && even (step n)
let () = Printf.printf "%b %b\n" (even 1_000_001) (odd 7)
