(* covers: Scanf *)

open Scanf

(* Mostly tokens, whole or broken off. *)
let input =
  let pieces =
    [| " "; " "; "\n"; "\r\n"; "\t"; "a"; "ab"; "Z"; "@"; "%"; ","; "-"; "]"; "true"; "false"; "'a'"; "'\\n'"; "'\\065'";
       "'\\x4"; "\"a b\""; "\"\\t\\\"\\x41\""; "\"\\\n  z\""; "\"\\999\""; "\""; "\\"; "12"; "1.5"; "1e3"; "0x1.8p1"; "\"%x\"" |]
  in
  let piece () = if one_in 3 then numeral.draw () else one_of pieces in
  drawn_by (fun () -> String.concat "" (several (below 5) piece)) string

(* It logs how far the input has been read, but not how often it is asked again after its end. *)
let of_function text =
  let next = ref 0 in
  Scanning.from_function (fun () ->
      if !next <= String.length text then (say "reads"; incr next);
      if !next > String.length text then raise End_of_file;
      text.[!next - 1])

let of_file text =
  Out_channel.with_open_bin "a" (fun file -> output_string file text);
  Scanning.from_file "a"

let opened = ref []
let () = before_each_sequence (fun () -> List.iter Scanning.close_in !opened; opened := [])

let sources =
  let make () =
    let text = String.concat " " (several 4 input.draw) in
    say text;
    let source = (one_of [| Scanning.from_string; Scanning.from_string; of_function; of_file |]) text in
    opened := source :: !opened;
    source
  in
  pool make (fun source -> say (string_of_bool (Scanning.beginning_of_input source)))

(* A format is drawn as text, and gets its type from a model. *)
let width () = if one_in 3 then string_of_int (below 6) else ""
let precision () = if one_in 4 then "." ^ string_of_int (below 3) else ""

let filler () =
  if one_in 2 then one_of [| ""; " " |]
  else
    one_of [| "a"; "\n"; "\r"; "%%"; "%@"; "@@"; "@,"; "@ "; "@\n"; "@."; "@["; "@]"; "@a"; "%!"; "%,"; "%_d"; "%_s"; "%_c"; "%_f";
              "%_[a-z]"; "%_s@,"; "%_2s"; "%_S"; "%_B"; "%_F"; "%_n" |]

let scans ?(width = width) ?(precision = fun () -> "") conversions model kind =
  let draw () =
    let parts = [ filler; (fun () -> "%"); width; precision; (fun () -> one_of conversions); filler ] in
    let text = String.concat "" (List.map (fun part -> part ()) parts) in
    say text;
    format_from_string text model
  in
  let name = string_of_format model in
  action ("sscanf " ^ name) (fun () ->
      let format = draw () in
      let source = Scanning.from_string (let text = input.draw () in say text; text) in
      attempt (fun () -> bscanf source format kind.show);
      bscanf source "%n%l%N%[\000-\255]" (fun a b c rest -> List.iter say_int [ a; b; c ]; say rest));
  action ("bscanf " ^ name) (fun () -> let format = draw () in bscanf (sources.draw ()) format kind.show)

let () =
  let none () = "" in
  scans [| "d"; "i"; "u"; "x"; "X"; "o" |] "%d" int;
  scans [| "ld"; "li"; "lu"; "lx" |] "%ld" int32;
  scans [| "Ld"; "Li"; "Lu"; "Lo" |] "%Ld" int64;
  scans ~width:none [| "n"; "l,"; "N"; "L," |] "%d" int;
  scans ~precision [| "f"; "e"; "E"; "g"; "G" |] "%f" float;
  scans ~precision [| "F"; "h"; "H" |] "%F" float;
  scans [| "s"; "S" |] "%s" string;
  scans [| "[a-z]"; "[^ ]"; "[]a]"; "[^]\n]"; "[0-9-]"; "[-a]"; "[%%@]"; "[z-a]"; "[^@]" |] "%[a]" string;
  scans ~width:none [| "c"; "C"; "0c" |] "%c" char;
  scans [| "b"; "B" |] "%b" bool

let () =
  let pair = int @-> string @-> item and failure _ e = say_failure e; item.draw () in
  call "Scanf.sscanf" (fun text -> sscanf text " %d %s") (input @-> pair @-> item);
  call "Scanf.sscanf_opt" (fun text -> sscanf_opt text " %d %s") (input @-> pair @-> option item);
  call "Scanf.bscanf_opt" (fun source -> bscanf_opt source " %d %s") (sources @-> pair @-> option item);
  call "Scanf.ksscanf" (fun text -> ksscanf text failure " %d %s") (input @-> pair @-> item);
  call "Scanf.kscanf" (fun source -> kscanf source failure " %d %s") (sources @-> pair @-> item);
  call "Scanf.scanf" (fun () -> (scanf "%s" Fun.id, scanf_opt "%d" Fun.id)) (unit @-> tuple2 string (option int));
  call "a look ahead" (fun source -> bscanf source "%0c" Fun.id) (sources @-> char);
  call "a reader" (fun source k -> bscanf source " %r %_r%s" (fun s -> bscanf s "%d" succ) (fun s -> bscanf s "%c" ignore) k)
    (sources @-> pair @-> item);
  call "a format in the input" (fun text -> sscanf ("\"%x\"" ^ text) "%(%d%)" (fun f n -> (string_of_format f, n)))
    (input @-> tuple2 string int);
  call "a format as a value" (fun text -> sscanf text "%{%d%}" string_of_format) (input @-> string);
  call "Scanf.sscanf_format" (fun text -> sscanf_format text "%d" string_of_format) (input @-> string);
  call "Scanf.bscanf_format" (fun source -> bscanf_format source "%d" string_of_format) (sources @-> string);
  call "a bad format" (fun text -> string_of_format (format_from_string text "%d"))
    (drawn_by (fun () -> one_of [| ""; "ab"; "%d " |] ^ one_of [| "%"; "%5"; "%-5."; "%z"; "%5y"; "%[a"; "%(%d"; "%{" |]) string @-> string);
  call "Scanf.unescaped" unescaped (input @-> string);
  call "unescaped after escaped" (fun text -> unescaped (String.escaped text)) (string @-> string);
  call "Scanning.end_of_input" Scanning.end_of_input (sources @-> bool);
  call "Scanning.name_of_input" Scanning.name_of_input (sources @-> string);
  call "Scanning.close_in" Scanning.close_in (sources @-> unit);
  call "Scanning.from_channel"
    (fun text ->
      Out_channel.with_open_bin "b" (fun file -> output_string file text);
      In_channel.with_open_bin "b" (fun file ->
          let word = bscanf (Scanning.from_channel file) "%s" Fun.id in
          (word, pos_in file)))
    (input @-> tuple2 string int)
