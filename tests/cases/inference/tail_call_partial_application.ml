(* A tail call through a partial application runs in constant stack, though its result is a known `dyn`. *)
let[@inline never] first f x = f x
let loop (step : int -> int -> dyn) n = if n = 0 then dyn 0 else (first step n) n
let rec step _ n = loop step (n - 1)
let () = Generic.print (loop step 100_000_000)
