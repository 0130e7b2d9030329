(* What ocamldep does with each of the given files, and then the file as Pprintast prints it. *)

let process file =
  let channel = open_in_bin file in
  let lexbuf = Lexing.from_string (really_input_string channel (in_channel_length channel)) in
  close_in channel;
  Location.init lexbuf (Filename.basename file);
  let structure = Parse.implementation lexbuf in
  Ast_invariants.structure structure;
  Depend.free_structure_names := Misc.Stdlib.String.Set.empty;
  Depend.add_implementation Misc.Stdlib.String.Map.empty structure;
  let modules = Misc.Stdlib.String.Set.elements !Depend.free_structure_names in
  Format.printf "%s: %s@.%a@." (Filename.basename file) (String.concat " " modules) Pprintast.structure structure

let () = List.iter process (List.tl (Array.to_list Sys.argv))
