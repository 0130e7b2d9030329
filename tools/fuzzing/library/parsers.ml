(* covers: Lexing Parsing *)
(* generated: Narrow Narrow_lexer Wide Wide_lexer *)

let text =
  let pieces = [| "1;"; "20"; "0;"; "2.5;"; "! 0.25"; "ab;"; "c__.d"; "e_."; "+"; ";"; "("; ");"; " "; "\n"; "\"12-3\";"; "\"" |] in
  drawn_by (fun () -> text_of pieces ^ if one_in 20 then String.make 1200 'x' else "") string

let position =
  kind
    (fun () -> let line = below 9 in { Lexing.pos_fname = "f"; pos_lnum = line; pos_bol = 3 * line; pos_cnum = 40 })
    (fun (p : Lexing.position) -> say p.pos_fname; List.iter say_int [ p.pos_lnum; p.pos_bol; p.pos_cnum ])

let in_chunks ~with_positions text =
  let at = ref 0 in
  Lexing.from_function ~with_positions (fun chunk room ->
      say_int room;
      let count = min (String.length text - !at) (1 + below (one_of [| 3; room |])) in
      String.blit text !at chunk 0 count;
      at := !at + count;
      count)

let buffers =
  let make () =
    let with_positions = not (one_in 6) in
    let text = text.draw () in
    if one_in 2 then Lexing.from_string ~with_positions text else in_chunks ~with_positions text
  in
  pool make (fun buffer -> position.show (Lexing.lexeme_start_p buffer); position.show (Lexing.lexeme_end_p buffer))

let () =
  let lexeme buffer = ignore (Wide_lexer.token buffer); Lexing.(lexeme buffer, lexeme_start buffer, lexeme_end buffer) in
  call "a token" lexeme (buffers @-> tuple3 string int int);
  call "a parse" (Wide.items Wide_lexer.token) (buffers @-> list string);
  call "a parse of one item" (Wide.single Wide_lexer.token) (buffers @-> string);
  call "Lexing.new_line" Lexing.new_line (buffers @-> unit);
  call "Lexing.flush_input" Lexing.flush_input (buffers @-> unit);
  call "Lexing.with_positions" Lexing.with_positions (buffers @-> bool);
  call "Lexing.set_position" Lexing.set_position (buffers @-> position @-> unit);
  call "Lexing.set_filename" Lexing.set_filename (buffers @-> string @-> unit);
  call "Parsing.clear_parser" Parsing.clear_parser (unit @-> unit)
