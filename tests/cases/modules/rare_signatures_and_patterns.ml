(* Forms that few programs use, each run so that its values are read. *)
module Words = struct
  module Inner = struct let greeting = "hello" let size = 2.5 end
end

(* An alias follows the module that `with` replaces. *)
module type ALIASED = sig
  module Outer : sig module Inner : sig val size : float end end
  module Short = Outer.Inner
end
module Removed : ALIASED with module Outer := Words = struct module Short = Words.Inner end
module Kept : ALIASED with module Outer = Words = struct module Outer = Words module Short = Outer.Inner end
module Read (X : ALIASED with module Outer := Words) = struct let size = X.Short.size end
module Sized = Read (Removed)
let () = Printf.printf "%s %s %g\n" Removed.Short.greeting Kept.Short.greeting Sized.size

module Primes : sig module Ints := Set.Make (Int) val all : Ints.t end = struct
  module Ints = Set.Make (Int)
  let all = Ints.of_list [ 2; 3; 5 ]
end
module Ints = Set.Make (Int)
let () = Printf.printf "%d\n" (Ints.cardinal Primes.all)

module Counter () = struct let count = ref 7 end
module First = Counter (struct end)
let () = Printf.printf "%d\n" !First.count

type failure = exn = ..
type failure += Late of int
module Errors : sig type t = .. type t += Lost of string end with type t := exn = struct
  exception Lost of string
end
let describe action = try action () with Late n -> string_of_int n | Errors.Lost name -> name
let () = print_endline (describe (fun () -> raise (Late 3)) ^ describe (fun () -> raise (Errors.Lost "key")))

type pair = Pair of int * float
let sum (Pair (n, x : int * _)) = float n +. x
let name (x : [< `Red | `Green ]) = match x with `Blue s -> s | `Red -> "red" | `Green -> "green"
let () = Printf.printf "%g %s %s\n" (sum (Pair (1, 0.5))) (name `Red) (name `Green)

type _ shape = Point : (float * float) shape
let ( let+ ) x f = f x
let ( and+ ) x y = (x, y)
let area (type a) (shape : a shape) (value : a) : float =
  let+ Point = shape and+ width, height = value in
  width *. height
let () = Printf.printf "%g\n" (area Point (1.5, 4.))

(* A signature may hide that one variant re-exports another. *)
type side = Left | Right
module Copy : sig type t = Left | Right val same : (t, side) Type.eq option end = struct
  type t = side = Left | Right
  let same = Some Type.Equal
end
let () = print_endline (match Copy.same with None -> "different" | Some Equal -> "same")

module Hidden : sig type f val twice : f external ( @@ ) : f -> int -> int = "%apply" end = struct
  type f = int -> int
  let twice n = 2 * n
  external ( @@ ) : f -> int -> int = "%apply"
end
let () = Printf.printf "%d\n" Hidden.(twice @@ 21)
