(* fuzz: Str *)

let rec pattern depth =
  let atom () =
    if depth < 2 && one_in 4 then "\\(" ^ pattern (depth + 1) ^ "\\)"
    else if one_in 30 then one_of [| "\\("; "\\)"; "["; "*"; "\\"; "\\."; "[]a]"; "[a-]"; "[^]-b]"; "\xe9"; "[\xc0-\xd8]" |]
    else one_of [| "a"; "a"; "b"; "b"; "A"; " "; "."; "[ab]"; "[^a]"; "[A-Z]"; "^"; "$"; "\\b"; "\\1"; "\\|" |]
  in
  String.concat "" (several (below 5) (fun () -> let first = atom () in first ^ one_of [| ""; ""; ""; "*"; "+"; "?" |]))

let string =
  let piece () = if one_in 12 then one_of [| "\\1"; "\\0"; "\\"; "\\2"; "."; "\xc9"; "\xf7"; "]" |] else one_of [| "a"; "a"; "b"; "B"; " "; "\n" |] in
  drawn_by (fun () -> String.concat "" (several (below 9) piece)) string

let int = between (-1) 4
let show_groups () = for i = 0 to 3 do attempt (fun () -> say_int (Str.group_beginning i); say_int (Str.group_end i)) done
let compiled compile = let text = pattern 0 in say text; compile text

let str_regexp =
  kind (fun () -> compiled (if one_in 4 then Str.regexp_case_fold else Str.regexp))
    (fun regexp -> say_int (Str.search_forward regexp (string.draw ()) 0))

let str_split_result = only_shown (function Str.Text text -> string.show text | Delim text -> say "Delim"; string.show text)
let str_regexp = { str_regexp with is_function = true }

let () =
  before_each_sequence (fun () -> ignore (Str.string_match (Str.regexp "") "" 0));
  after_each_call show_groups;
  let compiling name compile = call name (fun () -> compiled compile) (unit @-> str_regexp) in
  compiling "Str.regexp" Str.regexp;
  compiling "Str.regexp_case_fold" Str.regexp_case_fold;
  (* The text must be the one that was searched. *)
  call "Str.replace_matched"
    (fun regexp template text -> if Str.string_match regexp text 0 then Str.replace_matched template text else "")
    (str_regexp @-> string @-> string @-> string)
