(* A splat whose length inference knows calls Generic.iterate for each item, and builds nothing. *)
type point = { x : int; y : float }
type noisy = Noisy of int
type nothing = Nothing

method Generic.iterate (p : point) = (p.x, 1)
method Generic.iterate (p : point) (state : int) = if state = 1 then dyn (p.y, 2) else dyn ()
method Generic.iterate (_ : nothing) = ()
method Generic.iterate (Noisy n : noisy) = print_string "first "; ((if n > 0 then dyn n else dyn "none"), 'a')
method Generic.iterate (Noisy n : noisy) (_ : char) = print_string "last "; if n > 1 then raise Exit

let[@zero_alloc] sum (p : point) = Generic.add p... Nothing... :?> float

let () =
  Generic.print (sum { x = 1; y = 2.5 });
  for n = 0 to 2 do
    let noisy = Noisy n in
    try Generic.print (Generic.tuple 'x' noisy... { x = n; y = 0.5 }...) with Exit -> print_endline "left"
  done
(* measured: sum nor=0 *)
