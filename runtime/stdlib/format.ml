(* Pretty-printing. Miser_oppen breaks the lines; here are the settings, the tags and the formats. *)

module Oppen = Miser_oppen

type stag = ..
type tag = string
type stag += String_tag of tag

type formatter_out_functions = Oppen.output = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type formatter = {
  printer : stag Oppen.t;
  mutable least_space : int; (* The margin less the maximum indentation, when the latter was last set. *)
  mutable marks_tags : bool;
  mutable prints_tags : bool;
  mutable print_open : stag -> unit;
  mutable print_close : stag -> unit;
  mutable open_tags : stag list;
}

(* ---- Boxes, text and breaks ---- *)

let pp_open_hbox ppf () = Oppen.open_box ppf.printer Horizontal ~may_fit:true 0
let pp_open_vbox ppf indent = Oppen.open_box ppf.printer Vertical ~may_fit:false indent
let pp_open_hvbox ppf indent = Oppen.open_box ppf.printer Vertical ~may_fit:true indent
let pp_open_hovbox ppf indent = Oppen.open_box ppf.printer Packing ~may_fit:true indent
let pp_open_box ppf indent = Oppen.open_box ppf.printer Structural ~may_fit:true indent
let pp_close_box ppf () = Oppen.close_box ppf.printer

let pp_print_as ppf size text = Oppen.add ppf.printer size (Text text)
let pp_print_string ppf text = pp_print_as ppf (String.length text) text
let pp_print_substring_as ~pos ~len ppf size text = Oppen.add ppf.printer size (Slice (text, pos, len))
let pp_print_substring ~pos ~len ppf text = pp_print_substring_as ~pos ~len ppf len text
let pp_print_bytes ppf bytes = pp_print_string ppf (Bytes.to_string bytes)
let pp_print_int ppf n = pp_print_string ppf (string_of_int n)
let pp_print_float ppf x = pp_print_string ppf (string_of_float x)
let pp_print_bool ppf b = pp_print_string ppf (string_of_bool b)
let pp_print_char ppf c = pp_print_string ppf (String.make 1 c)
let pp_print_nothing _ () = ()

let pp_print_custom_break ppf ~fits:((before, spaces, after) as fits) ~breaks =
  Oppen.add_break ppf.printer (String.length before + spaces + String.length after) (Break { fits; breaks })

let pp_print_break ppf spaces indent = pp_print_custom_break ppf ~fits:("", spaces, "") ~breaks:("", indent, "")
let pp_print_space ppf () = pp_print_break ppf 1 0
let pp_print_cut ppf () = pp_print_break ppf 0 0
let pp_force_newline ppf () = Oppen.add ppf.printer 0 Newline
let pp_print_if_newline ppf () = Oppen.add ppf.printer 0 If_newline

let pp_open_tbox ppf () = Oppen.open_table ppf.printer
let pp_close_tbox ppf () = Oppen.close_table ppf.printer
let pp_set_tab ppf () = Oppen.add ppf.printer 0 Set_tab
let pp_print_tbreak ppf spaces indent = Oppen.add_break ppf.printer spaces (Tab_break { spaces; indent })
let pp_print_tab ppf () = pp_print_tbreak ppf 0 0

(* ---- Tags ---- *)

type formatter_stag_functions = {
  mark_open_stag : stag -> string;
  mark_close_stag : stag -> string;
  print_open_stag : stag -> unit;
  print_close_stag : stag -> unit;
}

let pp_open_stag ppf tag =
  if ppf.prints_tags then (ppf.open_tags <- tag :: ppf.open_tags; ppf.print_open tag);
  if ppf.marks_tags then Oppen.enqueue_sized ppf.printer 0 (Open_mark tag)

let pp_close_stag ppf () =
  if ppf.marks_tags then Oppen.enqueue_sized ppf.printer 0 Close_mark;
  match ppf.open_tags with tag :: rest when ppf.prints_tags -> ppf.open_tags <- rest; ppf.print_close tag | _ -> ()

let pp_set_print_tags ppf is_on = ppf.prints_tags <- is_on
let pp_set_mark_tags ppf is_on = ppf.marks_tags <- is_on
let pp_set_tags ppf is_on = ppf.prints_tags <- is_on; ppf.marks_tags <- is_on
let pp_get_print_tags ppf () = ppf.prints_tags
let pp_get_mark_tags ppf () = ppf.marks_tags

let pp_get_formatter_stag_functions ppf () =
  { mark_open_stag = ppf.printer.open_mark; mark_close_stag = ppf.printer.close_mark;
    print_open_stag = ppf.print_open; print_close_stag = ppf.print_close }

let pp_set_formatter_stag_functions ppf functions =
  ppf.printer.open_mark <- functions.mark_open_stag;
  ppf.printer.close_mark <- functions.mark_close_stag;
  ppf.print_open <- functions.print_open_stag;
  ppf.print_close <- functions.print_close_stag

(* ---- Flushing ---- *)

let reset ppf = ppf.open_tags <- []; Oppen.reset ppf.printer

let finish ?(adds_newline = false) ppf =
  List.iter (fun _ -> pp_close_stag ppf ()) ppf.open_tags;
  Oppen.print_all ppf.printer;
  if adds_newline then ppf.printer.output.out_newline ();
  reset ppf

let pp_print_flush ppf () = finish ppf; ppf.printer.output.out_flush ()
let pp_print_newline ppf () = finish ~adds_newline:true ppf; ppf.printer.output.out_flush ()

(* ---- Geometry. Changing it drops what has not been printed yet ---- *)

type geometry = { max_indent : int; margin : int }

let pp_infinity = Oppen.infinity
let finite n = min n (pp_infinity - 1)
let pp_get_margin ppf () = ppf.printer.margin
let pp_get_max_indent ppf () = ppf.printer.max_indent
let pp_get_geometry ppf () = { max_indent = pp_get_max_indent ppf (); margin = pp_get_margin ppf () }

let pp_set_max_indent ppf max_indent =
  if max_indent > 1 && max_indent < ppf.printer.margin then begin
    ppf.least_space <- ppf.printer.margin - max_indent;
    ppf.printer.max_indent <- max_indent;
    reset ppf
  end

let pp_set_margin ppf margin =
  if margin >= 1 then begin
    let margin = finite margin and max_indent = ppf.printer.max_indent in
    ppf.printer.margin <- margin;
    pp_set_max_indent ppf (if max_indent <= margin then max_indent else max (margin - ppf.least_space) (margin / 2))
  end

let fault_of { max_indent; margin } =
  if max_indent < 2 then Some "max_indent < 2"
  else if margin <= max_indent then Some "margin <= max_indent"
  else if margin >= pp_infinity then Some "margin >= pp_infinity"
  else None

let check_geometry geometry = fault_of geometry = None
let impose ppf { max_indent; margin } = pp_set_margin ppf margin; pp_set_max_indent ppf max_indent
let pp_update_geometry ppf update = impose ppf (update (pp_get_geometry ppf ()))

let pp_safe_set_geometry ppf ~max_indent ~margin =
  if check_geometry { max_indent; margin } then impose ppf { max_indent; margin }

let pp_set_geometry ppf ~max_indent ~margin =
  match fault_of { max_indent; margin } with
  | Some fault -> invalid_arg ("Format.pp_set_geometry: " ^ fault)
  | None -> impose ppf { max_indent; margin }

let pp_set_max_boxes ppf count = if count > 1 then ppf.printer.max_boxes <- count
let pp_get_max_boxes ppf () = ppf.printer.max_boxes
let pp_over_max_boxes ppf () = ppf.printer.depth = ppf.printer.max_boxes
let pp_set_ellipsis_text ppf text = ppf.printer.ellipsis <- text
let pp_get_ellipsis_text ppf () = ppf.printer.ellipsis

(* ---- Where the output goes ---- *)

let pp_get_formatter_out_functions ppf () = ppf.printer.output
let pp_set_formatter_out_functions ppf output = ppf.printer.output <- output
let pp_get_formatter_output_functions ppf () = (ppf.printer.output.out_string, ppf.printer.output.out_flush)

let pp_set_formatter_output_functions ppf out_string out_flush =
  ppf.printer.output <- { ppf.printer.output with out_string; out_flush }

let blanks = "                                                                                "

let rec write_spaces ppf count =
  if count > 0 then begin
    ppf.printer.output.out_string blanks 0 (min count (String.length blanks));
    write_spaces ppf (count - String.length blanks)
  end

(* White space goes through whichever `out_string` the formatter has at the time. *)
let write_through ppf out_string out_flush =
  ppf.printer.output <-
    { out_string; out_flush; out_newline = (fun () -> Oppen.write ppf.printer "\n");
      out_spaces = write_spaces ppf; out_indent = write_spaces ppf }

let pp_set_formatter_out_channel ppf channel = write_through ppf (output_substring channel) (fun () -> flush channel)

let formatter_of_out_functions output =
  let mark opening = function String_tag name -> opening ^ name ^ ">" | _ -> "" in
  let printer = Oppen.create output ~open_mark:(mark "<") ~close_mark:(mark "</") in
  { printer; least_space = printer.margin - printer.max_indent; marks_tags = false; prints_tags = false;
    print_open = ignore; print_close = ignore; open_tags = [] }

let make_formatter out_string out_flush =
  let ppf =
    formatter_of_out_functions { out_string; out_flush; out_newline = ignore; out_spaces = ignore; out_indent = ignore }
  in
  write_through ppf out_string out_flush;
  ppf

let formatter_of_out_channel channel = make_formatter (output_substring channel) (fun () -> flush channel)
let formatter_of_buffer buffer = make_formatter (Buffer.add_substring buffer) ignore

let flushed_at_exit channel =
  let ppf = formatter_of_out_channel channel in
  at_exit (pp_print_flush ppf);
  ppf

let err_formatter = flushed_at_exit stderr
let std_formatter = flushed_at_exit stdout
let stdbuf = Buffer.create 512
let str_formatter = formatter_of_buffer stdbuf
let get_std_formatter () = std_formatter
let get_err_formatter () = err_formatter
let get_str_formatter () = str_formatter
let get_stdbuf () = stdbuf

let flush_str_formatter () =
  finish str_formatter;
  let text = Buffer.contents stdbuf in
  Buffer.reset stdbuf;
  text

type symbolic_output_item =
  | Output_flush | Output_newline | Output_string of string | Output_spaces of int | Output_indent of int

type symbolic_output_buffer = symbolic_output_item list ref (* Last first. *)

let make_symbolic_output_buffer () = ref []
let clear_symbolic_output_buffer items = items := []
let get_symbolic_output_buffer items = List.rev !items
let flush_symbolic_output_buffer items = let all = List.rev !items in items := []; all
let add_symbolic_output_item items item = items := item :: !items

let formatter_of_symbolic_output_buffer items =
  let add = add_symbolic_output_item items in
  formatter_of_out_functions
    { out_string = (fun text start count -> add (Output_string (String.sub text start count)));
      out_flush = (fun () -> add Output_flush); out_newline = (fun () -> add Output_newline);
      out_spaces = (fun count -> add (Output_spaces count)); out_indent = (fun count -> add (Output_indent count)) }

(* ---- Printers of containers ---- *)

let pp_print_iter ?(pp_sep = pp_print_cut) iter print ppf items =
  let is_first = ref true in
  iter (fun item -> if !is_first then is_first := false else pp_sep ppf (); print ppf item) items

let pp_print_list ?pp_sep print ppf items = pp_print_iter ?pp_sep List.iter print ppf items
let pp_print_array ?pp_sep print ppf items = pp_print_iter ?pp_sep Array.iter print ppf items
let pp_print_seq ?pp_sep print ppf items = pp_print_iter ?pp_sep Seq.iter print ppf items
let pp_print_option ?(none = pp_print_nothing) print ppf = function None -> none ppf () | Some x -> print ppf x
let pp_print_result ~ok ~error ppf = function Ok x -> ok ppf x | Error e -> error ppf e
let pp_print_either ~left ~right ppf = function Either.Left x -> left ppf x | Either.Right y -> right ppf y

let pp_print_text ppf text =
  let start = ref 0 in
  let word_until stop = pp_print_substring ~pos:!start ~len:(stop - !start) ppf text; start := stop + 1 in
  String.iteri
    (fun i -> function
      | ' ' -> word_until i; pp_print_space ppf () | '\n' -> word_until i; pp_force_newline ppf () | _ -> ())
    text;
  if !start < String.length text then word_until (String.length text)

(* ---- Formats ---- *)

(* Opens the box of `@[<hov 2>`. *)
let open_described_box ppf description =
  let rec past holds i = if i < String.length description && holds description.[i] then past holds (i + 1) else i in
  let past_blanks = past (fun c -> c = ' ' || c = '\t') in
  let run holds start = let stop = past holds start in (String.sub description start (stop - start), past_blanks stop) in
  let kind, after_kind = run (fun c -> c >= 'a' && c <= 'z') (past_blanks 0) in
  let digits, stop = run (fun c -> c = '-' || (c >= '0' && c <= '9')) after_kind in
  let indent = if stop < String.length description then None else if digits = "" then Some 0 else int_of_string_opt digits in
  match (kind, indent) with
  | ("" | "b"), Some indent -> pp_open_box ppf indent
  | "h", Some indent -> Oppen.open_box ppf.printer Horizontal ~may_fit:true indent
  | "v", Some indent -> pp_open_vbox ppf indent
  | "hv", Some indent -> pp_open_hvbox ppf indent
  | "hov", Some indent -> pp_open_hovbox ppf indent
  | _ -> failwith ("invalid box description \"" ^ String.escaped description ^ "\"")

let obey ppf (directive : Miser_format.token) name =
  match directive.letter with
  | '[' -> if name = "" then pp_open_box ppf 0 else open_described_box ppf name
  | ']' -> pp_close_box ppf ()
  | '{' -> pp_open_stag ppf (String_tag name)
  | '}' -> pp_close_stag ppf ()
  | ' ' -> pp_print_space ppf ()
  | ',' -> pp_print_cut ppf ()
  | ';' -> pp_print_break ppf directive.width directive.precision
  | '\n' -> pp_force_newline ppf ()
  | '.' -> pp_print_newline ppf ()
  | '?' -> pp_print_flush ppf ()
  | '<' when directive.width_kind = Literal -> ()
  | ('@' | '%') as escaped -> pp_print_char ppf escaped
  | other -> pp_print_char ppf '@'; pp_print_char ppf other

let with_buffer print =
  let buffer = Buffer.create 64 in
  let ppf = formatter_of_buffer buffer in
  print ppf;
  finish ppf;
  Buffer.contents buffer

(* `call` runs a `%a` or a `%t`. It is told the size that a `@<n>` just before it gave. *)
let rec print_pieces call ppf : (_, _) Miser_format.piece list -> unit = function
  | [] -> ()
  | Layout ({ letter = '<'; width_kind = Literal; width; _ }, _) :: Text text :: rest ->
      pp_print_as ppf width text; print_pieces call ppf rest
  | Layout ({ letter = '<'; width_kind = Literal; width; _ }, _) :: Call f :: rest ->
      call ppf (Some width) f; print_pieces call ppf rest
  | Text text :: rest -> pp_print_string ppf text; print_pieces call ppf rest
  | Call f :: rest -> call ppf None f; print_pieces call ppf rest
  | Flush :: rest -> pp_print_flush ppf (); print_pieces call ppf rest
  | Layout (directive, name) :: rest -> obey ppf directive (name_of call name); print_pieces call ppf rest

and name_of call pieces =
  let unbracketed text = if String.length text < 2 then text else String.sub text 1 (String.length text - 2) in
  match pieces with
  | [] -> ""
  | [ Text text ] -> unbracketed text
  | _ -> unbracketed (with_buffer (fun ppf -> print_pieces call ppf pieces))

let print_to ppf pieces = print_pieces (fun ppf _ print -> print ppf) ppf pieces

let print_shown ppf size show =
  match size with Some size -> pp_print_as ppf size (show ()) | None -> pp_print_string ppf (show ())

let kfprintf k ppf format = Miser_format.interpret (fun pieces -> print_to ppf pieces; k ppf) format
let kdprintf k format = Miser_format.interpret (fun pieces -> k (fun ppf -> print_to ppf pieces)) format
let kasprintf k format = kdprintf (fun print -> k (with_buffer print)) format
let ikfprintf k ppf format = Miser_format.discard (fun () -> k ppf) format

let ksprintf k format =
  Miser_format.interpret (fun pieces -> k (with_buffer (fun ppf -> print_pieces print_shown ppf pieces))) format

let fprintf ppf format = kfprintf ignore ppf format
let ifprintf ppf format = ikfprintf ignore ppf format
let printf format = fprintf std_formatter format
let eprintf format = fprintf err_formatter format
let sprintf format = ksprintf (fun text -> text) format
let asprintf format = kasprintf (fun text -> text) format
let dprintf format = kdprintf (fun print -> print) format

(* ---- The same on the standard formatter ---- *)

let open_box x = pp_open_box std_formatter x
let close_box () = pp_close_box std_formatter ()
let open_hbox () = pp_open_hbox std_formatter ()
let open_vbox x = pp_open_vbox std_formatter x
let open_hvbox x = pp_open_hvbox std_formatter x
let open_hovbox x = pp_open_hovbox std_formatter x
let print_string x = pp_print_string std_formatter x
let print_substring ~pos ~len x = pp_print_substring ~pos ~len std_formatter x
let print_bytes x = pp_print_bytes std_formatter x
let print_as x y = pp_print_as std_formatter x y
let print_substring_as ~pos ~len x y = pp_print_substring_as ~pos ~len std_formatter x y
let print_int x = pp_print_int std_formatter x
let print_float x = pp_print_float std_formatter x
let print_char x = pp_print_char std_formatter x
let print_bool x = pp_print_bool std_formatter x
let print_space () = pp_print_space std_formatter ()
let print_cut () = pp_print_cut std_formatter ()
let print_break x y = pp_print_break std_formatter x y
let force_newline () = pp_force_newline std_formatter ()
let print_if_newline () = pp_print_if_newline std_formatter ()
let print_flush () = pp_print_flush std_formatter ()
let print_newline () = pp_print_newline std_formatter ()
let set_margin x = pp_set_margin std_formatter x
let get_margin () = pp_get_margin std_formatter ()
let set_max_indent x = pp_set_max_indent std_formatter x
let get_max_indent () = pp_get_max_indent std_formatter ()
let set_geometry ~max_indent ~margin = pp_set_geometry std_formatter ~max_indent ~margin
let safe_set_geometry ~max_indent ~margin = pp_safe_set_geometry std_formatter ~max_indent ~margin
let update_geometry x = pp_update_geometry std_formatter x
let get_geometry () = pp_get_geometry std_formatter ()
let set_max_boxes x = pp_set_max_boxes std_formatter x
let get_max_boxes () = pp_get_max_boxes std_formatter ()
let over_max_boxes () = pp_over_max_boxes std_formatter ()
let open_tbox () = pp_open_tbox std_formatter ()
let close_tbox () = pp_close_tbox std_formatter ()
let set_tab () = pp_set_tab std_formatter ()
let print_tab () = pp_print_tab std_formatter ()
let print_tbreak x y = pp_print_tbreak std_formatter x y
let set_ellipsis_text x = pp_set_ellipsis_text std_formatter x
let get_ellipsis_text () = pp_get_ellipsis_text std_formatter ()
let open_stag x = pp_open_stag std_formatter x
let close_stag () = pp_close_stag std_formatter ()
let set_tags x = pp_set_tags std_formatter x
let set_print_tags x = pp_set_print_tags std_formatter x
let set_mark_tags x = pp_set_mark_tags std_formatter x
let get_print_tags () = pp_get_print_tags std_formatter ()
let get_mark_tags () = pp_get_mark_tags std_formatter ()
let set_formatter_out_channel x = pp_set_formatter_out_channel std_formatter x
let set_formatter_output_functions x y = pp_set_formatter_output_functions std_formatter x y
let get_formatter_output_functions () = pp_get_formatter_output_functions std_formatter ()
let set_formatter_out_functions x = pp_set_formatter_out_functions std_formatter x
let get_formatter_out_functions () = pp_get_formatter_out_functions std_formatter ()
let set_formatter_stag_functions x = pp_set_formatter_stag_functions std_formatter x
let get_formatter_stag_functions () = pp_get_formatter_stag_functions std_formatter ()

external make_synchronized_formatter : (string -> int -> int -> unit) -> (unit -> unit) -> formatter Domain.DLS.key = "%absent"
external synchronized_formatter_of_out_channel : out_channel -> formatter Domain.DLS.key = "%absent"
