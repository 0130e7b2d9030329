(* Casts, which keep a value's word. *)

type t

external repr : 'a -> t = "%identity"
external obj : t -> 'a = "%identity"
external magic : 'a -> 'b = "%identity"

(* These read headers, and values have none. A program may name them, but a use that it reaches is an error. *)

type raw_data = nativeint

external is_block : t -> bool = "%absent"
external is_int : t -> bool = "%absent"
external tag : t -> int = "%absent"
external size : t -> int = "%absent"
external reachable_words : t -> int = "%absent"
external field : t -> int -> t = "%absent"
external set_field : t -> int -> t -> unit = "%absent"
external raw_field : t -> int -> raw_data = "%absent"
external set_raw_field : t -> int -> raw_data -> unit = "%absent"
external double_field : t -> int -> float = "%absent"
external set_double_field : t -> int -> float -> unit = "%absent"
external new_block : int -> int -> t = "%absent"
external dup : t -> t = "%absent"
external with_tag : int -> t -> t = "%absent"
external add_offset : t -> int32 -> t = "%absent"
external first_non_constant_constructor_tag : int = "%absent"
external last_non_constant_constructor_tag : int = "%absent"
external forcing_tag : int = "%absent"
external cont_tag : int = "%absent"
external lazy_tag : int = "%absent"
external closure_tag : int = "%absent"
external object_tag : int = "%absent"
external infix_tag : int = "%absent"
external forward_tag : int = "%absent"
external no_scan_tag : int = "%absent"
external abstract_tag : int = "%absent"
external string_tag : int = "%absent"
external double_tag : int = "%absent"
external double_array_tag : int = "%absent"
external custom_tag : int = "%absent"
external int_tag : int = "%absent"
external out_of_heap_tag : int = "%absent"
external unaligned_tag : int = "%absent"

module Extension_constructor = struct
  type t = extension_constructor

  external of_val : 'a -> t = "%absent"
  external name : t -> string = "%absent"
  external id : t -> int = "%absent"
end
