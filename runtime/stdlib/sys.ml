(* The process and the file system. *)

open struct
  external arguments : unit -> string array = "miser_arguments"
  external executable : unit -> string = "miser_executable"
  external make_array : int -> int -> int array = "%array_make"
  external get : int array -> int -> int = "%array_get"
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

let is_regular_file path =
  let status = make_array 14 0 and mode = 2 and regular = 8 in
  (not (is_directory path)) && Miser_posix.call Status path status () () = 0 && get status mode lsr 12 = regular

(* ---- Signals: see runtime/signals.h for when a handler runs ---- *)

type signal_behavior = Miser_posix.signal_behavior = Signal_default | Signal_ignore | Signal_handle of (int -> unit)

exception Break

let sigabrt = -1 and sigalrm = -2 and sigfpe = -3 and sighup = -4 and sigill = -5 and sigint = -6
and sigkill = -7 and sigpipe = -8 and sigquit = -9 and sigsegv = -10 and sigterm = -11 and sigusr1 = -12
and sigusr2 = -13 and sigchld = -14 and sigcont = -15 and sigstop = -16 and sigtstp = -17 and sigttin = -18
and sigttou = -19 and sigvtalrm = -20 and sigprof = -21 and sigbus = -22 and sigpoll = -23 and sigsys = -24
and sigtrap = -25 and sigurg = -26 and sigxcpu = -27 and sigxfsz = -28

let signal number behavior = Miser_posix.signal number behavior
let set_signal number behavior = ignore (signal number behavior)
let catch_break is_on = set_signal sigint (if is_on then Signal_handle (fun _ -> raise Break) else Signal_default)
let poll_actions () = Miser_posix.run_handlers ()

(* ---- The OCaml that Miser follows ---- *)

type extra_prefix = Plus | Tilde
type extra_info = extra_prefix * string
type ocaml_release_info = { major : int; minor : int; patchlevel : int; extra : extra_info option }

let ocaml_release = { major = 5; minor = 3; patchlevel = 0; extra = None }
let development_version = false
let runtime_variant () = ""
let runtime_parameters () = ""

open struct
  let has_runtime_warnings = ref false
end

let enable_runtime_warnings is_on = has_runtime_warnings := is_on
let runtime_warnings_enabled () = !has_runtime_warnings

module Immediate64 = struct
  module type Immediate = sig type t end
  module type Non_immediate = sig type t end

  module Make (Immediate : Immediate) (Non_immediate : Non_immediate) : sig
    type t
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    val repr : t repr
  end = struct
    type t = Immediate.t
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    let repr = Immediate
  end
end
