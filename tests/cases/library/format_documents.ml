(* Format's boxes, tabs, tags and limits. What is left in the standard formatter comes out at exit. *)
open Format

type stag += Bold
type tree = Leaf of int | Node of tree list

let rec grow depth = if depth = 0 || Random.int 4 = 0 then Leaf (Random.int 100_000) else Node (List.init (Random.int 5) (fun _ -> grow (depth - 1)))

let rec pp_tree ppf = function
  | Leaf n -> if n mod 5 = 0 then fprintf ppf "@{<five>%d@}" n else pp_print_int ppf n
  | Node children ->
      let pp_sep ppf () = pp_print_custom_break ppf ~fits:(";", 1, "") ~breaks:("", 0, "; ") in
      fprintf ppf "@[<%s %d>(%a@;<0 -1>)@]" [| "h"; "v"; "hv"; "hov"; "b" |].(Random.int 5) (Random.int 3)
        (pp_print_list ~pp_sep pp_tree) children

let () =
  for round = 1 to 12 do
    set_geometry ~margin:(12 + (4 * round)) ~max_indent:(6 + (3 * round));
    set_tags (round mod 3 = 0);
    set_max_boxes (if round mod 4 = 0 then 4 else max_int);
    printf "%a@." pp_tree (Node [ grow 4; grow 3 ])
  done;
  open_tbox ();
  List.iter (fun title -> set_tab (); printf "%-8s" title) [ "name"; "size"; "kind" ];
  List.iter (fun cell -> print_tab (); print_string cell) [ "a"; "12"; "file"; "a long name"; "dir" ];
  close_tbox ();
  print_newline ();
  (try printf "@[<vh>" with Failure message -> printf "%s@." message);
  (try set_geometry ~max_indent:9 ~margin:9 with Invalid_argument message -> printf "%s@." message);
  print_string (sprintf "@[<v 1>@<1>%s@,%t 100%% a@@b@]@." "\xc3\xa9" (fun () -> "shown"));
  set_formatter_stag_functions { (get_formatter_stag_functions ()) with mark_open_stag = (function Bold -> "*" | _ -> "?") };
  set_tags true;
  open_stag Bold; printf "bold @{<t>plain@}"; close_stag (); print_newline ();
  let symbols = make_symbolic_output_buffer () in
  fprintf (formatter_of_symbolic_output_buffer symbols) "@[<v 2>a@ b@]@?";
  assert (get_symbolic_output_buffer symbols = [ Output_string "a"; Output_newline; Output_indent 2; Output_string "b"; Output_flush ]);
  at_exit (fun () -> printf "@ and so is this");
  printf "@[<2>this box is still open";
  Stdlib.print_string "first: "
