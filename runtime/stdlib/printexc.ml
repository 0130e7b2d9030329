(* Exceptions and their backtraces, as text. *)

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

let exn_slot_name failure =
  match (cast failure).self.name with "Stdlib.Miser_lazy.Undefined" -> "CamlinternalLazy.Undefined" | name -> name

let exn_slot_id failure = to_int (shift_right (cast failure).self.count_and_ordinal 32)

(* ---- Backtraces: see runtime/backtrace.h ---- *)

(* The runtime gives each inlined call an entry of its own, so an entry is one slot. *)
type raw_backtrace_entry = private int
type raw_backtrace = private raw_backtrace_entry array
type raw_backtrace_slot = private raw_backtrace_entry
type backtrace_slot = private raw_backtrace_entry
type location = { filename : string; line_number : int; start_char : int; end_char : int; end_line : int; end_col : int }

external record_backtrace : bool -> unit = "miser_record_backtrace"
external backtrace_status : unit -> bool = "miser_backtrace_status"
external get_raw_backtrace : unit -> raw_backtrace = "miser_backtrace"
external get_callstack : int -> raw_backtrace = "miser_callstack"
external raise_with_backtrace : exn -> raw_backtrace -> 'a = "miser_raise_with_backtrace"

open struct
  external slot_of_entry : raw_backtrace_entry -> backtrace_slot = "%identity"
  external raw_slot_of_entry : raw_backtrace_entry -> raw_backtrace_slot = "%identity"
  external place : backtrace_slot -> string * bool * location = "miser_backtrace_place"
  external line : int -> backtrace_slot -> string = "miser_backtrace_line"
  external count : 'a array -> int = "%length"
  external item : 'a array -> int -> 'a = "%array_get"
  external make : int -> 'a -> 'a array = "%array_make"
  external set : 'a array -> int -> 'a -> unit = "%array_set"
  external join : string array -> string = "miser_string_join"
end

let raw_backtrace_entries (trace : raw_backtrace) = (trace :> raw_backtrace_entry array)
let raw_backtrace_length trace = count (raw_backtrace_entries trace)

let get_raw_backtrace_slot trace index =
  if index < 0 || index >= raw_backtrace_length trace then
    invalid_arg "Printexc.get_raw_backtrace_slot: index out of bounds";
  raw_slot_of_entry (item (raw_backtrace_entries trace) index)

let get_raw_backtrace_next_slot (_ : raw_backtrace_slot) : raw_backtrace_slot option = None
let convert_raw_backtrace_slot (slot : raw_backtrace_slot) = slot_of_entry (slot :> raw_backtrace_entry)
let backtrace_slots_of_raw_entry entry = Some [| slot_of_entry entry |]

open struct
  let map_slots f trace =
    let result index = f index (convert_raw_backtrace_slot (get_raw_backtrace_slot trace index)) in
    let results = if raw_backtrace_length trace = 0 then [||] else make (raw_backtrace_length trace) (result 0) in
    for index = 1 to count results - 1 do set results index (result index) done;
    results
end

let backtrace_slots trace = if raw_backtrace_length trace = 0 then None else Some (map_slots (fun _ slot -> slot) trace)
let raw_backtrace_to_string trace = join (map_slots (fun position slot -> line position slot ^ "\n") trace)
let print_raw_backtrace channel trace = output_string channel (raw_backtrace_to_string trace)
let get_backtrace () = raw_backtrace_to_string (get_raw_backtrace ())
let print_backtrace channel = print_raw_backtrace channel (get_raw_backtrace ())

module Slot = struct
  type t = backtrace_slot

  let is_raise (slot : t) = ((slot :> raw_backtrace_entry) :> int) land 1 = 1
  let is_inline slot = match place slot with _, is_inline, _ -> is_inline
  let location slot = match place slot with _, _, location -> Some location
  let name slot = match place slot with name, _, _ -> Some name
  let format position slot = Some (line position slot)
end

(* ---- Uncaught exceptions. The runtime reports them itself until one of these is called ---- *)

open struct
  let complain opening failure trace =
    prerr_endline (opening ^ to_string failure);
    print_raw_backtrace stderr trace;
    flush stderr
end

let default_uncaught_exception_handler failure trace = complain "Fatal error: exception " failure trace

open struct
  let handler = ref default_uncaught_exception_handler

  let report failure =
    let trace = get_raw_backtrace () in
    try !handler failure trace
    with second ->
      let second_trace = get_raw_backtrace () in
      default_uncaught_exception_handler failure trace;
      complain "Fatal error in uncaught exception handler: exception " second second_trace
end

let register_printer printer = printers := printer :: !printers; report_uncaught_with report
let set_uncaught_exception_handler handle = handler := handle; report_uncaught_with report
