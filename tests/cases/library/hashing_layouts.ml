(* Hashtbl.hash follows OCaml's layout: an unboxed value is its field, and a record is flat only if its
   declaration can see that every field is a float. *)
let show x = Printf.printf "%d\n" (Hashtbl.hash x)

type id = Id of int [@@unboxed]
type 'a box = { item : 'a } [@@unboxed]
type inline = Inline of { name : string } [@@ocaml.unboxed]
type metres = Metres of float [@@unboxed]
type rose = Rose of rose list [@@unboxed]

let () =
  show (Id 3);
  show [ Id 1; Id 2 ];
  show { item = { item = (1, "a") } };
  show (Inline { name = "x" });
  show [| Metres 1.; Metres 2. |];
  show (Rose [ Rose []; Rose [ Rose [] ] ])

module Hidden : sig
  type t
  type pair

  val one : t
  val pair : pair
end = struct
  type t = float
  type pair = { left : t; right : t }

  let one = 1.
  let pair = { left = 1.; right = 2. }
end

module Point (Number : sig type t end) = struct
  type t = { x : Number.t; y : Number.t }
end

module Float_point = Point (Float)

type real = float
type abbreviated = { a : real; b : Float.t }
type abstract = { c : Hidden.t; d : float }
type wrapped = { e : metres; f : float box }
type sibling = float and together = { g : sibling; h : sibling }

let () =
  show Hidden.pair;
  show Float_point.{ x = 1.; y = 2. };
  show { a = 1.; b = 2. };
  show { c = Hidden.one; d = 2. };
  show { e = Metres 1.; f = { item = 2. } };
  show { g = 1.; h = 2. };
  show (ref 1.)
