module type SHOWN = sig type t val value : t val show : t -> string val same : 'a -> 'a -> bool exception E of t end

module Floats = struct
  let extra = 0
  type t = float list
  exception E of t
  let same = ( = )
  let show l = String.concat " " (List.map string_of_float l)
  let value = [ 1.5; 2. ]
end

let describe (module M : SHOWN) =
  Printf.printf "%s %b %d\n" (try raise (M.E M.value) with M.E x -> M.show x) (M.same [ M.value ] [ M.value ]) (Hashtbl.hash M.value)

(* A functor's argument says what the type is. *)
module Round_trip (X : sig module type T module M : T end) () = struct
  module type WRAPPED = sig val before : int module Inner : X.T end

  let packed = (module X.M : X.T)
  let wrapped = (module struct let before = 1 module Inner = (val packed) end : WRAPPED)
  let unwrap (module W : WRAPPED) = (module W.Inner : X.T)

  module Again = (val unwrap wrapped)
end

module R = Round_trip (struct module type T = SHOWN module M = Floats end) ()

let () = describe R.packed; describe (module R.Again); describe (R.unwrap R.wrapped)

module type STEP = functor (X : sig val n : int end) -> sig val n : int end

module Functors = Round_trip (struct module type T = STEP module M (X : sig val n : int end) = struct let n = X.n + 1 end end) ()
module Two = Functors.Again (struct let n = 1 end)

let () = Printf.printf "%d\n" Two.n

(* A signature hides it, and then only the package knows it. *)
module type HIDING = sig
  module type T
  module M : T
  module Copy (X : T) : T
  module Reveal (X : T) : SHOWN

  val use : (module T) -> unit
end

module Hiding : HIDING = struct
  module type T = SHOWN
  module M = Floats
  module Copy (X : T) = struct include X let show x = "copy of " ^ show x end
  module Reveal (X : T) = X

  let use = describe
end

let inside (module H : HIDING) =
  let module Copied = H.Copy (H.M) in
  H.use (module Copied);
  describe (module H.Reveal ((val (module Copied : H.T))));
  (module H : HIDING)

let () = Hiding.use (module Hiding.M); ignore (inside (inside (module Hiding)))
