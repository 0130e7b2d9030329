(* Only the types: values have no headers to marshal them by. A program may name these, but a use that it reaches is an error. *)

type extern_flags = No_sharing | Closures | Compat_32

external to_channel : out_channel -> 'a -> extern_flags list -> unit = "%absent"
external to_bytes : 'a -> extern_flags list -> bytes = "%absent"
external to_string : 'a -> extern_flags list -> string = "%absent"
external to_buffer : bytes -> int -> int -> 'a -> extern_flags list -> int = "%absent"
external from_channel : in_channel -> 'a = "%absent"
external from_bytes : bytes -> int -> 'a = "%absent"
external from_string : string -> int -> 'a = "%absent"
external header_size : int = "%absent"
external data_size : bytes -> int -> int = "%absent"
external total_size : bytes -> int -> int = "%absent"
