(* Formatted input. It interprets the format's string: first it reads every value, then it applies the
   receiving function to them, through casts that the format's type justifies. *)

module Scanning = struct
  (* `read` gives the next character's code, or end_of_input. A token is gathered in `token`. *)
  type in_channel = {
    read : unit -> int;
    close : unit -> unit;
    name : string;
    token : Buffer.t;
    mutable ahead : int;
    mutable position : int;
  }

  type scanbuf = in_channel
  type file_name = string

  let end_of_input = -1
  let nothing = -2

  let make name close read =
    { read; close; name; token = Buffer.create 32; ahead = nothing; position = 0 }

  let reader next () = try int_of_char (next ()) with End_of_file -> end_of_input
  let from_function next = make "unnamed function" ignore (reader next)

  let named_channel name channel =
    make name (fun () -> close_in channel) (reader (fun () -> input_char channel))

  let from_channel channel = named_channel "unnamed Stdlib input channel" channel
  let open_in path = named_channel path (open_in path)
  let open_in_bin path = open_in path
  let from_file path = open_in path
  let from_file_bin path = open_in path
  let close_in source = source.close ()
  let name_of_input source = source.name
  let stdin = named_channel "-" stdin

  let from_string text =
    let next = ref 0 in
    make "unnamed character string" ignore (fun () ->
        if !next = String.length text then end_of_input else (incr next; int_of_char text.[!next - 1]))

  let peek source =
    if source.ahead = nothing then source.ahead <- source.read ();
    source.ahead

  let skip source =
    source.position <- source.position + 1;
    source.ahead <- nothing

  let end_of_input source = peek source = end_of_input
  let beginning_of_input source = source.position = 0
end

open Scanning

exception Scan_failure of string

type ('a, 'b, 'c, 'd) scanner = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd, 'd) format6 -> 'c
type ('a, 'b, 'c, 'd) scanner_opt = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd option, 'd) format6 -> 'c

(* ---- Characters ---- *)

exception Bad_input of string

let bad_input message = raise (Bad_input message)
let current source = if end_of_input source then raise End_of_file else Char.unsafe_chr (peek source)
let show c = "'" ^ Char.escaped c ^ "'"
let is_blank = function ' ' | '\t' | '\n' | '\r' -> true | _ -> false
let skip_blanks source = while (not (end_of_input source)) && is_blank (current source) do skip source done

let rec expect source wanted =
  let found = current source in
  if found = wanted then skip source
  else if wanted = '\n' && found = '\r' then (skip source; expect source wanted)
  else bad_input ("looking for " ^ show wanted ^ ", found " ^ show found)

(* A conversion may read up to the position `stop`. *)
let is_next source stop wanted =
  source.position < stop && (not (end_of_input source)) && wanted (current source)

let keep source = Buffer.add_char source.token (current source); skip source
let keep_one source stop wanted = is_next source stop wanted && (keep source; true)
let keep_all source stop wanted = while keep_one source stop wanted do () done

let take_token source =
  let token = Buffer.contents source.token in
  Buffer.clear source.token;
  token

(* ---- Numbers ---- *)

let is_decimal = function '0' .. '9' -> true | _ -> false
let is_hexadecimal = function '0' .. '9' | 'a' .. 'f' | 'A' .. 'F' -> true | _ -> false
let keep_sign source stop = ignore (keep_one source stop (fun c -> c = '+' || c = '-'))

let keep_digits source stop is_digit =
  while is_next source stop (fun c -> is_digit c || c = '_') do
    if current source = '_' then skip source else keep source
  done

let keep_number source stop base =
  let name, is_digit =
    match base with
    | 'x' | 'X' -> ("valid hexadecimal", is_hexadecimal)
    | 'o' -> ("valid octal", fun c -> c >= '0' && c <= '7')
    | 'b' -> ("valid binary", fun c -> c = '0' || c = '1')
    | _ -> ("decimal", is_decimal)
  in
  if not (keep_one source stop is_digit) then
    bad_input ("character " ^ show (current source) ^ " is not a " ^ name ^ " digit");
  keep_digits source stop is_digit

(* As int_of_string would read it. *)
let integer_token source stop letter =
  (match letter with
  | 'd' -> keep_sign source stop; keep_number source stop 'd'
  | 'i' ->
      keep_sign source stop;
      if not (keep_one source stop (fun c -> c = '0')) then keep_number source stop 'd'
      else if is_next source stop (String.contains "xXob") then begin
        let base = current source in
        keep source;
        keep_number source stop base
      end
      else keep_digits source stop is_decimal
  | _ ->
      Buffer.add_string source.token (String.init 2 (fun i -> if i = 0 then '0' else letter));
      keep_number source stop (if letter = 'u' then 'd' else letter));
  take_token source

let float_token source stop precision =
  ignore (current source);
  keep_sign source stop;
  keep_digits source stop is_decimal;
  if keep_one source stop (fun c -> c = '.') then
    keep_digits source (source.position + min precision (stop - source.position)) is_decimal;
  if keep_one source stop (fun c -> c = 'e' || c = 'E') then begin
    keep_sign source stop;
    keep_number source stop 'd'
  end;
  take_token source

(* ---- Text ---- *)

let take_char source =
  let c = current source in
  skip source;
  c

(* What follows a backslash in a literal. *)
let escape source =
  let number prefix count =
    Char.chr (int_of_string (prefix ^ String.init count (fun _ -> take_char source)))
  in
  match current source with
  | '0' .. '9' -> number "" 3
  | _ -> (
      match take_char source with
      | 'x' -> number "0x" 2
      | 'n' -> '\n'
      | 't' -> '\t'
      | 'r' -> '\r'
      | 'b' -> '\b'
      | ('\\' | '\'' | '"' | ' ') as c -> c
      | c -> bad_input ("illegal escape character " ^ show c))

let literal_char source = match take_char source with '\\' -> escape source | c -> c

let quoted_char source =
  expect source '\'';
  let c = literal_char source in
  expect source '\'';
  c

let quoted_string source =
  expect source '"';
  while current source <> '"' do Buffer.add_char source.token (literal_char source) done;
  skip source;
  take_token source

let boolean source =
  let word = if current source = 't' then "true" else "false" in
  String.iter (expect source) word;
  bool_of_string word

(* The character set that starts at i, just after `[`, as a test; and the position of its `]`. *)
let character_set format i =
  let is_negated = format.[i] = '^' in
  let first = if is_negated then i + 1 else i in
  let last = String.index_from format (first + 1) ']' in
  let rec has c j =
    if j >= last then false
    else if format.[j] = '%' && j + 1 < last then c = format.[j + 1] || has c (j + 2)
    else if j + 2 < last && format.[j + 1] = '-' then (format.[j] <= c && c <= format.[j + 2]) || has c (j + 3)
    else c = format.[j] || has c (j + 1)
  in
  ((fun c -> has c first <> is_negated), last)

(* ---- Formats ---- *)

type any

external cast : 'a -> 'b = "%opaque"

(* A run of wanted characters, for the conversion that ends at `last`. With `@c` after that, the run ends at c,
   which is skipped. Gives the position of the next directive too. *)
let run source stop format last ~wanted ~wanted_before_mark : any * int =
  if last + 2 < String.length format && format.[last + 1] = '@' then begin
    let mark = format.[last + 2] in
    keep_all source stop (fun c -> c <> mark && wanted_before_mark c);
    if is_next source max_int (fun c -> c = mark) then skip source;
    (cast (take_token source), if mark = '%' then last + 4 else last + 3)
  end
  else begin
    keep_all source stop wanted;
    (cast (take_token source), last + 1)
  end

(* The value of the conversion whose letter is at i, and the position of the next directive. *)
let convert source format i width precision : any * int =
  let stop = if width = max_int then width else source.position + width in
  match format.[i] with
  | ('d' | 'i' | 'u' | 'x' | 'X' | 'o') as letter ->
      (cast (int_of_string (integer_token source stop letter)), i + 1)
  | 'l' -> (cast (Int32.of_string (integer_token source stop format.[i + 1])), i + 2)
  | 'L' -> (cast (Int64.of_string (integer_token source stop format.[i + 1])), i + 2)
  | 'f' | 'F' | 'e' | 'E' | 'g' | 'G' -> (cast (float_of_string (float_token source stop precision)), i + 1)
  | 's' -> run source stop format i ~wanted:(fun c -> not (is_blank c)) ~wanted_before_mark:(fun _ -> true)
  | '[' ->
      let wanted, last = character_set format (i + 1) in
      run source stop format last ~wanted ~wanted_before_mark:wanted
  | 'n' -> (cast source.position, i + 1)
  | 'S' -> (cast (quoted_string source), i + 1)
  | 'c' -> (cast (if width = 0 then current source else take_char source), i + 1)
  | 'C' -> (cast (quoted_char source), i + 1)
  | 'b' | 'B' -> (cast (boolean source), i + 1)
  | letter -> invalid_arg ("scanf: bad conversion " ^ show letter)

(* A width or precision at i, or max_int if there is none; and the position after it. *)
let limit format i =
  let rec digits value j =
    if is_decimal format.[j] then digits ((10 * value) + int_of_char format.[j] - 48) (j + 1) else (value, j)
  in
  if is_decimal format.[i] then digits 0 i else (max_int, i)

(* Follows the format from i, and adds the values that it reads to `values`, last first. *)
let rec scan source format i values =
  if i >= String.length format then values
  else
    match format.[i] with
    | ' ' -> skip_blanks source; scan source format (i + 1) values
    | '%' -> directive source format (i + 1) values
    | c -> expect source c; scan source format (i + 1) values

and directive source format i values =
  match format.[i] with
  | ('%' | '@') as c -> expect source c; scan source format (i + 1) values
  | ',' -> scan source format (i + 1) values
  | '!' ->
      if end_of_input source then scan source format (i + 1) values else bad_input "end of input not found"
  | first ->
      let is_dropped = first = '_' in
      let width, i = limit format (if is_dropped then i + 1 else i) in
      let precision, i = if format.[i] = '.' then limit format (i + 1) else (max_int, i) in
      let value, i = convert source format i width precision in
      scan source format i (if is_dropped then values else value :: values)

let rec apply (f : any) = function
  | [] -> f
  | (last : any) :: earlier -> (cast (apply f earlier) : any -> any) last

(* Gives `succeed` the receiver's result, or `fail` the reason that the input does not fit. *)
let scan_then ~succeed ~fail source format receiver =
  Buffer.clear source.token;
  match scan source (string_of_format format) 0 [] with
  | values -> succeed (cast (apply (cast receiver) values))
  | exception Bad_input reason -> fail (Scan_failure reason)
  | exception ((Failure _ | End_of_file) as failure) -> fail failure

let kscanf source on_error format = cast (scan_then ~succeed:Fun.id ~fail:(on_error source) source format)

let report source = function
  | Scan_failure reason | Failure reason ->
      raise (Scan_failure ("scanf: bad input at char number " ^ string_of_int source.position ^ ": " ^ reason))
  | failure -> raise failure

let bscanf source format = kscanf source report format
let sscanf text format = bscanf (from_string text) format
let scanf format = bscanf stdin format
let ksscanf text on_error format = kscanf (from_string text) on_error format
let bscanf_opt source format = cast (scan_then ~succeed:(fun x -> Some x) ~fail:(fun _ -> None) source format)
let sscanf_opt text format = bscanf_opt (from_string text) format
let scanf_opt format = bscanf_opt stdin format
let unescaped text = sscanf ("\"" ^ text ^ "\"") "%S%!" Fun.id
