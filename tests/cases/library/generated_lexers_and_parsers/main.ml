(* The other .ml files are what ocamllex and ocamlyacc make of the .mll and .mly files. They parse random text, which
   comes in chunks of random sizes, and recover from its errors. *)
let pieces =
  [| "1;"; "20"; "0;"; "2.5;"; "! 0.25"; "ab;"; "c__.d"; "e_."; "+"; " + 7;"; ";"; "("; ");"; " "; "\n"; "\"12-3\";";
     "\"" ^ String.make 700 '1' ^ "\";"; String.make 1500 'x' ^ "_.y;" |]

let in_chunks text =
  let at = ref 0 in
  Lexing.from_function (fun chunk room ->
      let count = min (String.length text - !at) (1 + Random.int (if Random.bool () then 3 else room)) in
      String.blit text !at chunk 0 count;
      at := !at + count;
      count)

let shorten text = if String.length text < 60 then text else Printf.sprintf "#%x" (Hashtbl.hash text)

let parse start (lexbuf : Lexing.lexbuf) =
  (match start Wide_lexer.token lexbuf with
  | items -> List.iter (fun item -> print_string (" " ^ shorten item)) items
  | exception failure -> Printf.printf " %s %b" (Printexc.to_string failure) (Parsing.is_current_lookahead Wide.EOF));
  let { Lexing.pos_fname; pos_lnum; pos_bol; pos_cnum } = lexbuf.lex_curr_p in
  Printf.printf " | %s:%d:%d:%d %d\n" pos_fname pos_lnum pos_bol pos_cnum (Lexing.lexeme_start lexbuf)

let () =
  for round = 1 to 120 do
    let text = String.concat "" (List.init (Random.int 10) (fun _ -> pieces.(Random.int (Array.length pieces)))) in
    let lexbuf = if round mod 4 = 0 then Lexing.from_string text else in_chunks text in
    if round mod 7 = 0 then Lexing.set_filename lexbuf "f";
    if round mod 9 = 0 then Lexing.set_position lexbuf { pos_fname = "g"; pos_lnum = 5; pos_bol = 90; pos_cnum = 100 };
    parse (if round mod 5 = 0 then fun lexer lexbuf -> [ Wide.single lexer lexbuf ] else Wide.items) lexbuf
  done;
  parse Wide.items (Lexing.from_string ~with_positions:false "1;\n2.5;");
  let lexbuf = in_chunks "1 2;3;" in
  parse Wide.items lexbuf;
  Lexing.flush_input lexbuf;
  Parsing.clear_parser ();
  parse Wide.items lexbuf
