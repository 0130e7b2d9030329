(* The process and the file system. *)

open struct
  external arguments : unit -> string array = "miser_arguments"
  external executable : unit -> string = "miser_executable"
end

let argv = arguments ()
let executable_name = executable ()
let os_type = "Unix"
let unix = true
let win32 = false
let cygwin = false
let big_endian = false
let ocaml_version = "5.3.0"
let word_size = 64
let int_size = 63
let max_array_length = 0x3F_FFFF_FFFF_FFFF
let max_floatarray_length = 0x3F_FFFF_FFFF_FFFF
let max_string_length = 0x1FF_FFFF_FFFF_FFF7
let interactive = ref false

type backend_type = Native | Bytecode | Other of string

let backend_type = Native

exception Break

external opaque_identity : 'a -> 'a = "%opaque"
external time : unit -> float = "miser_time"
external getenv : string -> string = "miser_getenv"
let getenv_opt name = try Some (getenv name) with Not_found -> None
external command : string -> int = "miser_command"
external file_exists : string -> bool = "miser_file_exists"
external is_directory : string -> bool = "miser_is_directory"
external remove : string -> unit = "miser_remove"
external rename : string -> string -> unit = "miser_rename"
external mkdir : string -> int -> unit = "miser_make_directory"
external rmdir : string -> unit = "miser_remove_directory"
external chdir : string -> unit = "miser_change_directory"
external getcwd : unit -> string = "miser_current_directory"
external readdir : string -> string array = "miser_read_directory"
