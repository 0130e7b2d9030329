(* A loop and a parameter take a promise, and no other payload. *)
let count n = for[@zero_alloc assume] _ = 1 to n do () done (* error: attribute *)
let apply (f [@zero_alloc assume]) x = f x (* error: attribute *)
let pair ((f, x) [@zero_alloc]) = f x (* error: attribute *)
