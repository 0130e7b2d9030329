module type LIST = sig
  type 'a t = private [> `Nil | `Cons of 'a * 'a t ]

  val same_ends : 'a t -> bool
end

module Lists (X : LIST) = struct
  let rec length : 'a X.t -> int = function `Nil -> 0 | `Cons (_, rest) -> 1 + length rest | _ -> -100
  let one x : _ X.t = `Cons (x, `Nil)
  let check (l : _ X.t) = match l with `Nil -> true | other -> X.same_ends other
end

module Ropes = struct
  type 'a t = [ `Nil | `Cons of 'a * 'a t | `Ends of 'a * 'a ]

  let same_ends = function `Ends (a, b) -> a = b | _ -> false
end

module R = Lists ((Ropes : LIST with type 'a t = 'a Ropes.t))

module type MORE = LIST with type 'a t = private [> `Nil | `Cons of 'a * 'r | `Ends of 'a * 'a ] as 'r

module Bounded : sig
  type +'a t = private [< `A of 'a | `B ]

  val make : 'a -> 'a t
end = struct
  type 'a t = [ `A of 'a ]

  let make x = `A x
end

let get default (x : _ Bounded.t) = match x with `A value -> value | `B -> default
let widen (x : [ `P ] Bounded.t) = (x :> [ `P | `Q ] Bounded.t)

let () =
  Printf.printf "%d %d %b\n" (R.length (`Cons (1., R.one 2.))) (R.length (`Ends (1, 2))) (R.check (`Ends ([ 1. ], [ 1. ])));
  Printf.printf "%g %s\n" (get 0. (Bounded.make 2.5)) (get "" (Bounded.make "s"));
  match (Bounded.make 3 :> [ `A of int | `B | `C ]) with `A n -> Printf.printf "%d\n" n | _ -> ()
