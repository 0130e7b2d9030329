(* Searching, replacing and splitting by regular expressions, which Miser_regexp matches. *)

type regexp = Miser_regexp.t

let string_before text n = String.sub text 0 n
let string_after text n = String.sub text n (String.length text - n)
let first_chars text n = String.sub text 0 n
let last_chars text n = String.sub text (String.length text - n) n

let quote text =
  let buffer = Buffer.create (String.length text) in
  String.iter (fun c -> if String.contains "$^\\.*+?[]" c then Buffer.add_char buffer '\\'; Buffer.add_char buffer c) text;
  Buffer.contents buffer

let regexp pattern = Miser_regexp.compile ~folds_case:false pattern
let regexp_case_fold pattern = Miser_regexp.compile ~folds_case:true pattern
let regexp_string text = regexp (quote text)
let regexp_string_case_fold text = regexp_case_fold (quote text)

(* ---- Searching ---- *)

(* The bounds of the groups, or nothing if the last search failed. *)
let last_match = ref [||]

let finds name ?(is_partial = false) regexp text ~first ~last =
  if first < 0 || first > String.length text then invalid_arg name;
  last_match := Miser_regexp.search regexp ~is_partial text ~first ~last;
  Array.length !last_match > 0

let bound name number side =
  if number < 0 || number >= Array.length !last_match / 2 then invalid_arg name;
  if !last_match.(2 * number) < 0 || !last_match.((2 * number) + 1) < 0 then raise Not_found;
  !last_match.((2 * number) + side)

let group_beginning number = bound "Str.group_beginning" number 0
let group_end number = bound "Str.group_end" number 1
let match_beginning () = group_beginning 0
let match_end () = group_end 0
let between text start stop = String.sub text start (stop - start)
let matched_group number text = let start = bound "Str.matched_group" number 0 in between text start (group_end number)
let matched_string text = matched_group 0 text

let string_match regexp text i = finds "Str.string_match" regexp text ~first:i ~last:i
let string_partial_match regexp text i = finds "Str.string_partial_match" ~is_partial:true regexp text ~first:i ~last:i
let finds_from first regexp text = finds "Str.search_forward" regexp text ~first ~last:(String.length text)
let search_forward regexp text first = if finds_from first regexp text then match_beginning () else raise Not_found

let search_backward regexp text first =
  if finds "Str.search_backward" regexp text ~first ~last:0 then match_beginning () else raise Not_found

(* ---- Replacing ---- *)

let replace_matched template text =
  let buffer = Buffer.create (String.length template) in
  let group number =
    try matched_group number text with Not_found | Invalid_argument _ -> failwith "Str.replace: reference to unmatched group"
  in
  let rec from i =
    if i = String.length template then Buffer.contents buffer
    else if template.[i] <> '\\' then (Buffer.add_char buffer template.[i]; from (i + 1))
    else if i + 1 = String.length template then failwith "Str.replace: illegal backslash sequence"
    else begin
      Buffer.add_string buffer
        (match template.[i + 1] with
        | '0' .. '9' as digit -> group (Char.code digit - Char.code '0')
        | '\\' -> "\\"
        | _ -> String.sub template i 2);
      from (i + 2)
    end
  in
  from 0

(* After an empty match, the next is sought one character further on. *)
let substitute ~is_global regexp replacement text =
  let buffer = Buffer.create (String.length text) in
  let rec from copied first =
    if first <= String.length text && finds_from first regexp text then begin
      let start = match_beginning () and stop = match_end () in
      Buffer.add_substring buffer text copied (start - copied);
      Buffer.add_string buffer (replacement text);
      from stop (if not is_global then max_int else if start = stop then stop + 1 else stop)
    end
    else Buffer.add_substring buffer text copied (String.length text - copied)
  in
  from 0 0;
  Buffer.contents buffer

let global_substitute regexp replacement text = substitute ~is_global:true regexp replacement text
let substitute_first regexp replacement text = substitute ~is_global:false regexp replacement text
let global_replace regexp template text = global_substitute regexp (replace_matched template) text
let replace_first regexp template text = substitute_first regexp (replace_matched template) text

(* ---- Splitting ---- *)

type split_result = Text of string | Delim of string

(* Gives at most `limit` fields, and the delimiters between them. An empty match just at the start of a field is
   no delimiter. *)
let fields ~keeps_empty_end regexp text start limit =
  let size = String.length text in
  let finds_delimiter start =
    finds_from start regexp text && (match_end () > start || (start < size && finds_from (start + 1) regexp text))
  in
  let rec from start limit found =
    if start = size && not keeps_empty_end then found
    else if limit <> 1 && finds_delimiter start then
      from (match_end ()) (limit - 1) (Delim (matched_string text) :: Text (between text start (match_beginning ())) :: found)
    else Text (string_after text start) :: found
  in
  List.rev (from start limit [])

let texts parts = List.filter_map (function Text text -> Some text | Delim _ -> None) parts

let bounded_split regexp text limit =
  texts (fields ~keeps_empty_end:false regexp text (if string_match regexp text 0 then match_end () else 0) limit)

let bounded_split_delim regexp text limit = if text = "" then [] else texts (fields ~keeps_empty_end:true regexp text 0 limit)

let bounded_full_split regexp text limit =
  List.filter (fun part -> part <> Text "") (fields ~keeps_empty_end:false regexp text 0 limit)

let split regexp text = bounded_split regexp text 0
let split_delim regexp text = bounded_split_delim regexp text 0
let full_split regexp text = bounded_full_split regexp text 0
