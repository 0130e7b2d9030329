(* Indents the given files, in two styles. *)

let indent style file =
  let output =
    { IndentPrinter.std_output with
      config = IndentConfig.update_from_string IndentConfig.default style;
      kind = IndentPrinter.Print (fun text () -> print_string text) } in
  let channel = open_in_bin file in
  IndentPrinter.proceed output (Nstream.of_channel channel) IndentBlock.empty ();
  close_in channel

let () =
  let files = List.tl (Array.to_list Sys.argv) in
  List.iter (fun style -> List.iter (indent style) files) [ "normal"; "JaneStreet,base=4,match_clause=1" ]
