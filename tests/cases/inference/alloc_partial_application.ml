(* A closure that a call has partly applied is still passed as its captures, and called with no box. *)
let twice f (x : dyn) =
  let g = f x in
  g (g x)

let[@inline never] call g (x : dyn) = g x
let in_steps f a b c = let g = f a in let h = g b in call h c

let[@zero_alloc] triple (a : int) = twice (fun x y -> Generic.add x y) (dyn a) :?> int

let[@zero_alloc] mixed (a : int) (b : float) =
  in_steps (fun x y z -> Generic.add (Generic.mul x y) z) (dyn a) (dyn b) (dyn a) :?> float

(* One that is returned or stored is built. *)
let[@inline never] first f (x : dyn) = f x
let stored = ref (fun (x : dyn) -> x)
let store f (x : dyn) = let g = f x in stored := g; g x

let () =
  Generic.print (triple 5, mixed 2 1.5);
  Generic.print ((first (fun x y -> Generic.sub x y) (dyn 1)) (dyn 0.5));
  Generic.print (store (fun x y -> Generic.mul x y) (dyn 3));
  Generic.print (!stored (dyn 1.5))
(* measured: triple nor=0 *)
(* measured: mixed nor=0 *)
