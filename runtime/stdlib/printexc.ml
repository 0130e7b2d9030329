(* Exceptions as text. Miser records no backtraces. *)

type t = exn

external to_string_default : exn -> string = "miser_exception_text"

open struct
  external report_uncaught_with : (exn -> unit) -> unit = "miser_set_uncaught_handler"
  let printers : (exn -> string option) list ref = ref []

  let rec first_answer failure = function
    | [] -> None
    | printer :: rest ->
        ( match printer failure with None | (exception _) -> first_answer failure rest | text -> text)
end

let rec use_printers failure =
  match (first_answer failure !printers, failure) with
  | None, Fun.Finally_raised inner -> Some ("Fun.Finally_raised: " ^ to_string inner)
  | answer, _ -> answer

and to_string failure = match use_printers failure with Some text -> text | None -> to_string_default failure

let print f x =
  try f x
  with failure ->
    prerr_endline ("Uncaught exception: " ^ to_string failure);
    raise failure

let catch f x = try print f x with _ -> exit 2

open struct
  (* The start of an exception, and of its constructor's record: see runtime/layout.h. *)
  type constructor = { self : constructor; name : string; count_and_ordinal : int64 }

  external cast : exn -> constructor = "%opaque"
  external shift_right : int64 -> int -> int64 = "%int64_asr"
  external to_int : int64 -> int = "%int_of_int64"
end

let exn_slot_name failure = (cast failure).self.name
let exn_slot_id failure = to_int (shift_right (cast failure).self.count_and_ordinal 32)

(* ---- Backtraces, which are all empty ---- *)

include (
  struct type raw_backtrace = unit let get_raw_backtrace () = () end :
  sig type raw_backtrace val get_raw_backtrace : unit -> raw_backtrace end)

type raw_backtrace_entry = private int
type raw_backtrace_slot
type backtrace_slot
type location = { filename : string; line_number : int; start_char : int; end_char : int; end_line : int; end_col : int }

let record_backtrace (_ : bool) = ()
let backtrace_status () = false
let get_backtrace () = ""
let print_backtrace (_ : out_channel) = ()
let get_callstack (_ : int) = get_raw_backtrace ()
let raise_with_backtrace failure (_ : raw_backtrace) = raise failure
let print_raw_backtrace (_ : out_channel) (_ : raw_backtrace) = ()
let raw_backtrace_to_string (_ : raw_backtrace) = ""
let raw_backtrace_length (_ : raw_backtrace) = 0
let raw_backtrace_entries (_ : raw_backtrace) : raw_backtrace_entry array = [||]
let backtrace_slots (_ : raw_backtrace) : backtrace_slot array option = None
let backtrace_slots_of_raw_entry (_ : raw_backtrace_entry) : backtrace_slot array option = None

let get_raw_backtrace_slot (_ : raw_backtrace) (_ : int) : raw_backtrace_slot =
  invalid_arg "Printexc.get_raw_backtrace_slot: index out of bounds"

(* No slot exists, so nothing can call the rest. *)
let get_raw_backtrace_next_slot (_ : raw_backtrace_slot) : raw_backtrace_slot option = assert false
let convert_raw_backtrace_slot (_ : raw_backtrace_slot) : backtrace_slot = assert false

module Slot = struct
  type t = backtrace_slot

  let is_raise (_ : t) : bool = assert false
  let is_inline (_ : t) : bool = assert false
  let location (_ : t) : location option = assert false
  let name (_ : t) : string option = assert false
  let format (_ : int) (_ : t) : string option = assert false
end

(* ---- Uncaught exceptions. The runtime reports them itself until one of these is called ---- *)

let default_uncaught_exception_handler failure (_ : raw_backtrace) =
  prerr_endline ("Fatal error: exception " ^ to_string failure)

open struct
  let handler = ref default_uncaught_exception_handler

  let report failure =
    try !handler failure (get_raw_backtrace ())
    with second ->
      default_uncaught_exception_handler failure (get_raw_backtrace ());
      prerr_endline ("Fatal error in uncaught exception handler: exception " ^ to_string second)
end

let register_printer printer = printers := printer :: !printers; report_uncaught_with report
let set_uncaught_exception_handler handle = handler := handle; report_uncaught_with report
