(* Each application of a functor adds its methods, and sealing hides no type from dispatch. *)
module type SHAPES = sig
  type shape [@@abstract]
  type dot
  method virtual name
  val dot : dot
end

module Shapes : SHAPES = struct
  type shape [@@abstract]
  type dot = Dot [@@isa shape]
  method name (_ : shape) = "a shape"
  let dot = Dot
end

module Named (T : sig val text : string end) (S : SHAPES) = struct
  type t = Made [@@isa S.shape]
  method S.name (_ : t) = T.text
end

module First = Named (struct let text = "first" end) (Shapes)
let () = Generic.print (Shapes.name Shapes.dot, Shapes.name First.Made)
module Second = Named (struct let text = "second" end) (Shapes)
let () = Generic.print (Shapes.name First.Made, Shapes.name Second.Made, dyn Second.Made :? Shapes.shape)

module Id : sig type t val make : int -> t end = struct type t = int let make n = n end
let () = Generic.print (Id.make 4, dyn (Id.make 4) :? int)
