(* Keys that share a length, a prefix or a suffix, or hold unusual bytes; and strings that nearly match one. *)
let kind = function
  | "" -> 0 | "in" -> 1 | "if" -> 2 | "of" -> 3 | "or" | "to" -> 4 | "\000\255" -> 5 | "\000" -> 6
  | "let" -> 7 | "lets" -> 8 | "a_long_name_1a" -> 9 | "a_long_name_1b" -> 10 | "a_long_name_2a" -> 11
  | "a_long_name_2b" -> 12 | _ -> -1

let same_length = function "abcdefghij" -> 1 | "abcdefghik" -> 2 | "abcdefghil" -> 3 | _ -> 0

let () =
  List.iter
    (fun text -> Printf.printf "%S %d %d\n" text (kind text) (same_length text))
    [ ""; "in"; "if"; "of"; "or"; "to"; "on"; "tf"; "\000\255"; "\000\000"; "\000"; "i"; "let"; "lex"; "lets";
      "a_long_name_1a"; "a_long_name_1b"; "a_long_name_2a"; "a_long_name_2b"; "b_long_name_2b"; "a_long_name_2";
      "abcdefghik"; "xbcdefghik"; "abcdefghikl" ]
