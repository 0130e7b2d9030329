(* Searches, splits and rewrites the given files, with each of the library's syntaxes. *)

let read file =
  let channel = open_in_bin file in
  Fun.protect ~finally:(fun () -> close_in channel) (fun () -> really_input_string channel (in_channel_length channel))

let files = List.tl (Array.to_list Sys.argv)
let texts = List.map read files

let patterns =
  [ ("definitions", Re.Perl.compile_pat ~opts:[ `Multiline ] {|^(let|and)\s+(rec\s+)?([a-z_]\w*)|});
    ("paths", Re.Posix.compile_pat "([A-Z][a-z_]*\\.)+[a-z_]+");
    ("comments", Re.Perl.compile_pat ~opts:[ `Dotall ] {|\(\*(.*?)\*\)|});
    ("strings", Re.Emacs.compile_pat {|"\([^"\]\|\\.\)*"|});
    ("words", Re.Pcre.regexp ~flags:[ `CASELESS ] {|\b(error|warning|loc(ation)?)\b|});
    ("numbers", Re.(compile (longest (seq [ bow; group (rep1 digit); opt (seq [ char '.'; rep digit ]); eow ])))) ]

let digest parts = Digest.to_hex (Digest.string (String.concat "\000" parts))

let report (name, pattern) =
  let groups = List.concat_map (fun text -> Re.all pattern text) texts in
  let rewrite = Re.replace pattern ~f:(fun group -> String.uppercase_ascii (Re.Group.get group 0)) in
  Printf.printf "%s: %d %s %s %s\n" name (List.length groups)
    (digest (List.concat_map (fun group -> Array.to_list (Re.Group.all group)) groups))
    (digest (List.concat_map (fun text -> Re.split pattern text) texts))
    (digest (List.map rewrite texts))

let () =
  for _ = 1 to 3 do List.iter report patterns done;
  let glob = Re.compile (Re.Glob.glob ~anchored:true ~expand_braces:true "{ast,parse}*.m?") in
  List.iter print_endline (List.filter (Re.execp glob) (List.map Filename.basename files));
  print_endline (Re.Str.global_replace (Re.Str.regexp {|\([a-z]+\)=\([0-9]+\)|}) {|\2=\1|} "x=1, yy=22");
  Format.printf "%a@." Re.pp (Re.Perl.re "a(b|c)*d{2,3}")
