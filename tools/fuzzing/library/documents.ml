(* fuzz: Format *)
(* skip: Format.make_synchronized_formatter Format.synchronized_formatter_of_out_channel *)
(* skip: Format.std_formatter Format.err_formatter Format.get_std_formatter Format.get_err_formatter Format.eprintf
   Format.stdbuf Format.get_stdbuf Format.str_formatter Format.get_str_formatter Format.formatter_of_buffer
   Format.formatter_of_out_channel Format.pp_set_formatter_out_channel Format.set_formatter_out_channel
   Format.pp_print_if_newline Format.print_if_newline Format.printf Format.fprintf Format.kfprintf Format.ifprintf
   Format.ikfprintf Format.ksprintf Format.kasprintf Format.kdprintf Format.dprintf *)

(* Documents for Format. A formatter logs each call of its output functions, so when it prints counts too. *)

let int = between (-2) 24
let word () = String.make (below (one_of [| 4; 8; 8; 30 |])) (Char.chr (97 + below 26))
let string = drawn_by (fun () -> if one_in 6 then text_of [| "ab"; "c"; " "; " "; "\n" |] else word ()) string
let bytes = kind (fun () -> Bytes.of_string (word ())) (fun b -> string.show (Bytes.to_string b))

let logging_functions () =
  let counted name count = say name; say_int count in
  { Format.out_string = (fun text start count -> string.show (String.sub text start count));
    out_flush = (fun () -> say "flush"); out_newline = (fun () -> say "newline");
    out_spaces = counted "spaces"; out_indent = counted "indent" }

let format_tag = string
let format_stag = kind (fun () -> Format.String_tag (word ())) (function Format.String_tag s -> say s | _ -> ())

let logging_tag_functions () =
  let marked text tag = format_stag.show tag; text in
  { Format.mark_open_stag = marked "<<"; mark_close_stag = marked ">>";
    print_open_stag = format_stag.show; print_close_stag = format_stag.show }

(* ---- Documents ---- *)

let random_format () =
  let pieces =
    [| "@["; "@[<2>"; "@[<h>"; "@[<v 1>"; "@[<hv 2>"; "@[<hov  3 >"; "@[<b -1>"; "@]"; "@]"; "@]"; "@ "; "@ "; "@ "; "@,";
       "@;"; "@;<2 1>"; "@;<0 -2>"; "@\n"; "@<5>"; "@{<t>"; "@{"; "@}"; "@@"; "%%"; "@%%"; "%,"; "a"; "text"; "long_word" |]
  in
  let rarely () = if one_in 6 then one_of [| "@."; "@?"; "%!"; "@x"; "@[<x>"; "@[<v1-2>"; "@[<>"; "@<" |] ^ "_" else "" in
  text_of pieces ^ rarely () ^ text_of pieces

let with_arguments () =
  Scanf.format_from_string
    (String.concat (random_format ()) [ ""; one_of [| "%d"; "@[<v %d>"; "@{<%d>"; "@<2>%5d" |]; "%s"; "%a"; "%t" ])
    "%d%s%a%t"

let rec document depth ppf =
  let open Format in
  let inside () = for _ = 0 to below 8 do document (depth + 1) ppf done in
  let indent = below 7 - 1 in
  match below (if depth > 3 then 15 else 22) with
  | 0 | 1 | 2 | 3 | 4 | 5 -> pp_print_string ppf (word ())
  | 6 | 7 | 8 -> pp_print_space ppf ()
  | 9 -> pp_print_cut ppf ()
  | 10 -> pp_print_break ppf (below 4) indent
  | 11 -> let fits = (one_of [| ""; ";" |], 1, "") in pp_print_custom_break ppf ~fits ~breaks:(word (), indent, "| ")
  | 12 -> if one_in 3 then pp_force_newline ppf () else pp_print_tbreak ppf (below 3) indent
  | 13 -> if one_in 3 then pp_print_if_newline ppf () else pp_set_tab ppf ()
  | 14 -> pp_print_as ppf (below 9) "as"
  | 15 -> pp_open_tbox ppf (); inside (); pp_close_tbox ppf ()
  | 16 -> pp_open_stag ppf (format_stag.draw ()); inside (); pp_close_stag ppf ()
  | _ ->
      one_of [| pp_open_box; pp_open_box; pp_open_hovbox; pp_open_hvbox; pp_open_vbox; fun ppf _ -> pp_open_hbox ppf () |]
        ppf indent;
      inside ();
      pp_close_box ppf ()

(* ---- Formatters ---- *)

let renew ppf =
  Format.pp_set_formatter_out_functions ppf (logging_functions ());
  Format.pp_set_formatter_stag_functions ppf (logging_tag_functions ());
  let margin = 4 + below (one_of [| 20; 40; 90 |]) in
  Format.pp_set_geometry ppf ~margin ~max_indent:(max 2 (margin - 1 - below 12));
  Format.pp_set_max_boxes ppf (if one_in 6 then 2 + below 5 else max_int);
  Format.pp_set_ellipsis_text ppf "...";
  Format.pp_set_tags ppf (one_in 2)

let ppf = Format.std_formatter
let format_formatter = kind (fun () -> ppf) (fun other -> document 0 other; Format.pp_print_flush other ())

let format_geometry =
  kind (fun () -> let margin = int.draw () in { Format.margin; max_indent = int.draw () })
    (fun { Format.margin; max_indent } -> say_int margin; say_int max_indent)

let format_formatter_out_functions = kind logging_functions (fun { Format.out_spaces; _ } -> out_spaces 3)

let format_formatter_stag_functions =
  kind logging_tag_functions (fun { Format.mark_close_stag; _ } -> say (mark_close_stag (Format.String_tag "t")))

let format_symbolic_output_item =
  kind (fun () -> one_of Format.[| Output_flush; Output_spaces 2; Output_string "s" |]) (fun x -> say_int (Hashtbl.hash x))

let format_symbolic_output_buffer =
  pool Format.make_symbolic_output_buffer (fun buffer ->
      List.iter format_symbolic_output_item.show (Format.get_symbolic_output_buffer buffer))

let () =
  before_each_sequence (fun () -> renew ppf);
  at_exit (fun () -> Format.pp_set_formatter_out_functions ppf { (logging_functions ()) with out_flush = ignore }; renew ppf);
  let show_document ppf () = document 2 ppf in
  for _ = 1 to 40 do
    action "document" (fun () -> for _ = 0 to below 6 do document 0 ppf done; if one_in 3 then Format.pp_print_newline ppf ());
    action "fprintf" (fun () -> Format.fprintf ppf (with_arguments ()) 3 "str" show_document () (document 3))
  done;
  call "Format.asprintf" (fun () -> Format.asprintf (with_arguments ()) 1 "" show_document () (document 0)) (unit @-> string);
  call "Format.sprintf" (fun () -> Format.sprintf (with_arguments ()) 2 "s" (fun () -> string_of_int) 12345 word)
    (unit @-> string);
  call "Format.flush_str_formatter" (fun () -> document 0 Format.str_formatter; Format.flush_str_formatter ()) (unit @-> string)
