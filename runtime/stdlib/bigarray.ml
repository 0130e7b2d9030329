(* Only the types: arrays are not shared with C. A program may name these, but a use that it reaches is an error. *)

type float32_elt
type float64_elt
type int8_signed_elt
type int8_unsigned_elt
type int16_signed_elt
type int16_unsigned_elt
type int32_elt
type int64_elt
type int_elt
type nativeint_elt
type ('a, 'b) kind
type c_layout
type fortran_layout
type 'c layout

external float32 : (float, float32_elt) kind = "%absent"
external float64 : (float, float64_elt) kind = "%absent"
external int8_signed : (int, int8_signed_elt) kind = "%absent"
external int8_unsigned : (int, int8_unsigned_elt) kind = "%absent"
external int16_signed : (int, int16_signed_elt) kind = "%absent"
external int16_unsigned : (int, int16_unsigned_elt) kind = "%absent"
external int32 : (int32, int32_elt) kind = "%absent"
external int64 : (int64, int64_elt) kind = "%absent"
external int : (int, int_elt) kind = "%absent"
external nativeint : (nativeint, nativeint_elt) kind = "%absent"
external char : (char, int8_unsigned_elt) kind = "%absent"
external c_layout : c_layout layout = "%absent"
external fortran_layout : fortran_layout layout = "%absent"

module Array1 = struct
  type ('a, 'b, 'c) t

  external create : ('a, 'b) kind -> 'c layout -> int -> ('a, 'b, 'c) t = "%absent"
  external init : ('a, 'b) kind -> 'c layout -> int -> (int -> 'a) -> ('a, 'b, 'c) t = "%absent"
  external of_array : ('a, 'b) kind -> 'c layout -> 'a array -> ('a, 'b, 'c) t = "%absent"
  external dim : ('a, 'b, 'c) t -> int = "%absent"
  external get : ('a, 'b, 'c) t -> int -> 'a = "%absent"
  external unsafe_get : ('a, 'b, 'c) t -> int -> 'a = "%absent"
  external set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%absent"
  external unsafe_set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%absent"
  external sub : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "%absent"
  external fill : ('a, 'b, 'c) t -> 'a -> unit = "%absent"
end

module Array2 = struct
  type ('a, 'b, 'c) t

  external create : ('a, 'b) kind -> 'c layout -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external dim1 : ('a, 'b, 'c) t -> int = "%absent"
  external dim2 : ('a, 'b, 'c) t -> int = "%absent"
  external get : ('a, 'b, 'c) t -> int -> int -> 'a = "%absent"
  external unsafe_get : ('a, 'b, 'c) t -> int -> int -> 'a = "%absent"
  external set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%absent"
  external unsafe_set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%absent"
  external fill : ('a, 'b, 'c) t -> 'a -> unit = "%absent"
end
