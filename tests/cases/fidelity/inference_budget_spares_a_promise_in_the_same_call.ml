(* flags: --max-inference-work=1 *)
(* A promise is inferred with a budget of its own, even when its caller has just spent all of one. *)
method f0 t... = dyn 0
method f1 t... = Generic.add (f0 1 t...) (f0 1.5 t...)
method f2 t... = Generic.add (f1 1 t...) (f1 1.5 t...)
method f3 t... = Generic.add (f2 1 t...) (f2 1.5 t...)
method f4 t... = Generic.add (f3 1 t...) (f3 1.5 t...)
method f5 t... = Generic.add (f4 1 t...) (f4 1.5 t...)
method f6 t... = Generic.add (f5 1 t...) (f5 1.5 t...)
method f7 t... = Generic.add (f6 1 t...) (f6 1.5 t...)
method f8 t... = Generic.add (f7 1 t...) (f7 1.5 t...)
method f9 t... = Generic.add (f8 1 t...) (f8 1.5 t...)

let double (x : dyn) = Generic.add x x
let[@zero_alloc] twice (n : int) = double (dyn n) :?> int
let both (x : dyn) = let sum = f9 x in Generic.print (double sum); twice 2
let () = Printf.printf "%d\n" (both (dyn "a"))
