(* Exceptions as text. Miser records no backtraces. *)

type t = exn

external to_string_default : exn -> string = "miser_exception_text"

open struct
  external print_uncaught_with : (exn -> string) -> unit = "miser_set_exception_printer"
  let printers : (exn -> string option) list ref = ref []

  let rec first_answer failure = function
    | [] -> None
    | printer :: rest ->
        ( match printer failure with None | (exception _) -> first_answer failure rest | text -> text)
end

let use_printers failure = first_answer failure !printers

let rec to_string failure =
  match (use_printers failure, failure) with
  | Some text, _ -> text
  | None, Fun.Finally_raised inner -> "Fun.Finally_raised: " ^ to_string inner
  | None, _ -> to_string_default failure

let register_printer printer =
  printers := printer :: !printers;
  print_uncaught_with to_string

let print f x =
  try f x
  with failure ->
    prerr_endline ("Uncaught exception: " ^ to_string failure);
    raise failure

let record_backtrace (_ : bool) = ()
let backtrace_status () = false
let get_backtrace () = ""
let print_backtrace (_ : out_channel) = ()
