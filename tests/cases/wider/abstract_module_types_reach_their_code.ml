(* A module passes through an abstract module type whole, and `module type of` runs nothing. *)
module type CARRIER = sig
  module type S
  module Value : S
  module Step (_ : S) : S
end

module Twice (C : CARRIER) = C.Step (C.Step (C.Value))

module Counter = struct
  module type S = sig type t val x : t val next : t -> t val show : t -> string exception Done of t end
  module Value = struct
    type t = float
    exception Done of t
    let x = 1.5 let next x = x *. 2. let show = string_of_float
  end
  module Step (X : S) = struct include X let x = print_endline "step"; next x end
end

module Result = Twice (Counter)
module Sealed : CARRIER with module type S := Counter.S = Counter
module type NOISY = module type of struct let () = print_endline "never" type t = A of float let a = A 0. end
module Quiet : NOISY = struct type t = A of float let a = A 2.5 end

module Short : sig
  type 'a pair := 'a * 'a
  module F := Float
  val both : F.t pair
end = struct let both = (0.5, -0.) end

type 'measure length = Length of float

let () =
  (try raise (Result.Done Result.x) with Result.Done x -> print_endline (Result.show x));
  print_endline Sealed.Value.(show (next x));
  Printf.printf "%d %b\n" (Hashtbl.hash Quiet.a) (Short.both = (0.5, 0.));
  let (Length metres) = ((Length 2. : int length) :> string length) in
  Printf.printf "%g\n" metres
