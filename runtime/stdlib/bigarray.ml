(* Only the types: arrays are not shared with C. A program may name these, but a use that it reaches is an error. *)

type float16_elt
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
type complex32_elt
type complex64_elt
type (!'a, !'b) kind
type c_layout
type fortran_layout
type !'c layout

external float16 : (float, float16_elt) kind = "%absent"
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
external complex32 : (Complex.t, complex32_elt) kind = "%absent"
external complex64 : (Complex.t, complex64_elt) kind = "%absent"
external char : (char, int8_unsigned_elt) kind = "%absent"
external kind_size_in_bytes : ('a, 'b) kind -> int = "%absent"
external c_layout : c_layout layout = "%absent"
external fortran_layout : fortran_layout layout = "%absent"

open struct
  module Any_rank () = struct
    type (!'a, !'b, !'c) t

    external kind : ('a, 'b, 'c) t -> ('a, 'b) kind = "%absent"
    external layout : ('a, 'b, 'c) t -> 'c layout = "%absent"
    external change_layout : ('a, 'b, 'c) t -> 'd layout -> ('a, 'b, 'd) t = "%absent"
    external size_in_bytes : ('a, 'b, 'c) t -> int = "%absent"
    external blit : ('a, 'b, 'c) t -> ('a, 'b, 'c) t -> unit = "%absent"
    external fill : ('a, 'b, 'c) t -> 'a -> unit = "%absent"
  end
end

module Genarray = struct
  include Any_rank ()

  external create : ('a, 'b) kind -> 'c layout -> int array -> ('a, 'b, 'c) t = "%absent"
  external init : ('a, 'b) kind -> 'c layout -> int array -> (int array -> 'a) -> ('a, 'b, 'c) t = "%absent"
  external get : ('a, 'b, 'c) t -> int array -> 'a = "%absent"
  external set : ('a, 'b, 'c) t -> int array -> 'a -> unit = "%absent"
  external num_dims : ('a, 'b, 'c) t -> int = "%absent"
  external dims : ('a, 'b, 'c) t -> int array = "%absent"
  external nth_dim : ('a, 'b, 'c) t -> int -> int = "%absent"
  external sub_left : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external sub_right : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external slice_left : ('a, 'b, 'c) t -> int array -> ('a, 'b, 'c) t = "%absent"
  external slice_right : ('a, 'b, 'c) t -> int array -> ('a, 'b, 'c) t = "%absent"
end

module Array0 = struct
  include Any_rank ()

  external create : ('a, 'b) kind -> 'c layout -> ('a, 'b, 'c) t = "%absent"
  external init : ('a, 'b) kind -> 'c layout -> 'a -> ('a, 'b, 'c) t = "%absent"
  external get : ('a, 'b, 'c) t -> 'a = "%absent"
  external set : ('a, 'b, 'c) t -> 'a -> unit = "%absent"
  external of_value : ('a, 'b) kind -> 'c layout -> 'a -> ('a, 'b, 'c) t = "%absent"
end

module Array1 = struct
  include Any_rank ()

  external create : ('a, 'b) kind -> 'c layout -> int -> ('a, 'b, 'c) t = "%absent"
  external init : ('a, 'b) kind -> 'c layout -> int -> (int -> 'a) -> ('a, 'b, 'c) t = "%absent"
  external get : ('a, 'b, 'c) t -> int -> 'a = "%absent"
  external set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%absent"
  external unsafe_get : ('a, 'b, 'c) t -> int -> 'a = "%absent"
  external unsafe_set : ('a, 'b, 'c) t -> int -> 'a -> unit = "%absent"
  external of_array : ('a, 'b) kind -> 'c layout -> 'a array -> ('a, 'b, 'c) t = "%absent"
  external dim : ('a, 'b, 'c) t -> int = "%absent"
  external sub : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external slice : ('a, 'b, 'c) t -> int -> ('a, 'b, 'c) Array0.t = "%absent"
end

module Array2 = struct
  include Any_rank ()

  external create : ('a, 'b) kind -> 'c layout -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external init : ('a, 'b) kind -> 'c layout -> int -> int -> (int -> int -> 'a) -> ('a, 'b, 'c) t = "%absent"
  external get : ('a, 'b, 'c) t -> int -> int -> 'a = "%absent"
  external set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%absent"
  external unsafe_get : ('a, 'b, 'c) t -> int -> int -> 'a = "%absent"
  external unsafe_set : ('a, 'b, 'c) t -> int -> int -> 'a -> unit = "%absent"
  external of_array : ('a, 'b) kind -> 'c layout -> 'a array array -> ('a, 'b, 'c) t = "%absent"
  external dim1 : ('a, 'b, 'c) t -> int = "%absent"
  external dim2 : ('a, 'b, 'c) t -> int = "%absent"
  external sub_left : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external sub_right : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external slice_left : ('a, 'b, 'c) t -> int -> ('a, 'b, 'c) Array1.t = "%absent"
  external slice_right : ('a, 'b, 'c) t -> int -> ('a, 'b, 'c) Array1.t = "%absent"
end

module Array3 = struct
  include Any_rank ()

  external create : ('a, 'b) kind -> 'c layout -> int -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external init : ('a, 'b) kind -> 'c layout -> int -> int -> int -> (int -> int -> int -> 'a) -> ('a, 'b, 'c) t = "%absent"
  external get : ('a, 'b, 'c) t -> int -> int -> int -> 'a = "%absent"
  external set : ('a, 'b, 'c) t -> int -> int -> int -> 'a -> unit = "%absent"
  external unsafe_get : ('a, 'b, 'c) t -> int -> int -> int -> 'a = "%absent"
  external unsafe_set : ('a, 'b, 'c) t -> int -> int -> int -> 'a -> unit = "%absent"
  external of_array : ('a, 'b) kind -> 'c layout -> 'a array array array -> ('a, 'b, 'c) t = "%absent"
  external dim1 : ('a, 'b, 'c) t -> int = "%absent"
  external dim2 : ('a, 'b, 'c) t -> int = "%absent"
  external dim3 : ('a, 'b, 'c) t -> int = "%absent"
  external sub_left : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external sub_right : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) t = "%absent"
  external slice_left_1 : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) Array1.t = "%absent"
  external slice_right_1 : ('a, 'b, 'c) t -> int -> int -> ('a, 'b, 'c) Array1.t = "%absent"
  external slice_left_2 : ('a, 'b, 'c) t -> int -> ('a, 'b, 'c) Array2.t = "%absent"
  external slice_right_2 : ('a, 'b, 'c) t -> int -> ('a, 'b, 'c) Array2.t = "%absent"
end

external reshape : ('a, 'b, 'c) Genarray.t -> int array -> ('a, 'b, 'c) Genarray.t = "%absent"
external reshape_0 : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array0.t = "%absent"
external genarray_of_array0 : ('a, 'b, 'c) Array0.t -> ('a, 'b, 'c) Genarray.t = "%absent"
external array0_of_genarray : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array0.t = "%absent"
external reshape_1 : ('a, 'b, 'c) Genarray.t -> int -> ('a, 'b, 'c) Array1.t = "%absent"
external genarray_of_array1 : ('a, 'b, 'c) Array1.t -> ('a, 'b, 'c) Genarray.t = "%absent"
external array1_of_genarray : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array1.t = "%absent"
external reshape_2 : ('a, 'b, 'c) Genarray.t -> int -> int -> ('a, 'b, 'c) Array2.t = "%absent"
external genarray_of_array2 : ('a, 'b, 'c) Array2.t -> ('a, 'b, 'c) Genarray.t = "%absent"
external array2_of_genarray : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array2.t = "%absent"
external reshape_3 : ('a, 'b, 'c) Genarray.t -> int -> int -> int -> ('a, 'b, 'c) Array3.t = "%absent"
external genarray_of_array3 : ('a, 'b, 'c) Array3.t -> ('a, 'b, 'c) Genarray.t = "%absent"
external array3_of_genarray : ('a, 'b, 'c) Genarray.t -> ('a, 'b, 'c) Array3.t = "%absent"
