(* Formatted input. It follows the format's tokens: first it reads every value, then it applies the receiving
   function to them, through casts that the format's type justifies. *)

open Miser_format

exception Scan_failure of string

(* The input, and how each kind of token is read from it. A reader leaves the token's text in `token`. *)
module Scanner = struct
  type source = {
    read : unit -> int; (* The next character's code, or no_character. *)
    close : unit -> unit;
    name : string;
    token : Buffer.t;
    mutable ahead : int; (* A character that has been read and not consumed, or no_character. *)
    mutable has_ended : bool;
    mutable width : int; (* How many more characters the conversion in hand may consume. *)
    mutable characters : int; (* These two count the one ahead. *)
    mutable lines : int;
    mutable tokens : int;
  }

  let no_character = -1

  let make name close read =
    { read; close; name; token = Buffer.create 32; ahead = no_character; has_ended = false; width = 0;
      characters = 0; lines = 0; tokens = 0 }

  let bad_input message = raise (Scan_failure message)
  let show c = "'" ^ Char.escaped c ^ "'"

  (* ---- Characters ---- *)

  let fetch source =
    let code = source.read () in
    source.ahead <- code;
    if code = no_character then source.has_ended <- true
    else begin
      source.characters <- source.characters + 1;
      if code = Char.code '\n' then source.lines <- source.lines + 1
    end

  let at_end source =
    if source.ahead = no_character then fetch source;
    source.has_ended

  let position source = if source.ahead = no_character then source.characters else source.characters - 1
  let current source = if at_end source then raise End_of_file else Char.unsafe_chr source.ahead

  let skip source =
    source.ahead <- no_character;
    source.width <- source.width - 1

  let keep_as source c = Buffer.add_char source.token c; skip source
  let keep source = keep_as source (current source)
  let is_over source = source.width = 0 || at_end source
  let is_next source wanted = (not (is_over source)) && wanted (current source)
  let keep_one source wanted = is_next source wanted && (keep source; true)
  let keep_all source wanted = while keep_one source wanted do () done

  let take_token source =
    let token = Buffer.contents source.token in
    Buffer.clear source.token;
    source.tokens <- source.tokens + 1;
    token

  let too_short what = bad_input ("scanning of " ^ what ^ " failed: the specified length was too short for token")

  (* The next character of a token that cannot end here. *)
  let required source what =
    if source.width = 0 then too_short what;
    if at_end source then
      bad_input ("scanning of " ^ what ^ " failed: premature end of file occurred before end of token");
    current source

  (* ---- The format's own text ---- *)

  let is_blank = function ' ' | '\t' | '\n' | '\r' -> true | _ -> false
  let mismatch wanted found = bad_input ("looking for " ^ show wanted ^ ", found " ^ show found)
  let expect source wanted = if current source = wanted then skip source else mismatch wanted (current source)

  let match_text source text =
    for i = 0 to String.length text - 1 do
      match text.[i] with
      | ' ' -> while (not (at_end source)) && is_blank (current source) do skip source done
      | '\n' ->
          if current source = '\r' then skip source;
          expect source '\n'
      | c -> expect source c
    done

  (* ---- Integers ---- *)

  let is_decimal = function '0' .. '9' -> true | _ -> false
  let is_hexadecimal = function '0' .. '9' | 'a' .. 'f' | 'A' .. 'F' -> true | _ -> false
  let is_letter letter c = Char.lowercase_ascii c = letter
  let keep_sign source = match current source with '+' | '-' -> keep source | _ -> ()

  let keep_digits source is_digit =
    while is_next source (fun c -> is_digit c || c = '_') do
      if current source = '_' then skip source else keep source
    done

  (* At least one digit, in the base of that conversion. *)
  let keep_number source base =
    let name, is_digit =
      match base with
      | 'x' | 'X' -> ("valid hexadecimal", is_hexadecimal)
      | 'o' -> ("valid octal", fun c -> c >= '0' && c <= '7')
      | 'b' -> ("valid binary", fun c -> c = '0' || c = '1')
      | _ -> ("decimal", is_decimal)
    in
    if source.width = 0 then too_short (if name = "decimal" then "decimal digits" else "digits");
    if not (is_digit (current source)) then
      bad_input ("character " ^ show (current source) ^ " is not a " ^ name ^ " digit");
    keep_digits source is_digit

  let keep_signed source = keep_sign source; keep_number source 'd'

  (* Leaves it as int_of_string reads it. *)
  let integer source = function
    | 'd' -> keep_signed source
    | 'i' ->
        keep_sign source;
        if current source <> '0' then keep_number source 'd'
        else begin
          keep source;
          if is_next source (String.contains "xXob") then begin
            let base = current source in
            keep source;
            keep_number source base
          end
          else keep_digits source is_decimal
        end
    | base -> keep_number source base

  (* ---- Floats ---- *)

  (* After a point, `read` may consume `precision` characters. *)
  let keep_fraction source precision read =
    let allowed = min source.width precision in
    let beyond = source.width - allowed in
    source.width <- allowed;
    read source;
    source.width <- beyond + source.width

  let decimal_fraction source = if is_next source is_decimal then keep_digits source is_decimal
  let keep_exponent source = if keep_one source (is_letter 'e') then keep_signed source

  let keep_decimal_rest source precision =
    if keep_one source (( = ) '.') then keep_fraction source precision decimal_fraction;
    keep_exponent source

  (* %f, %e and %g *)
  let decimal_float source precision =
    keep_sign source;
    keep_digits source is_decimal;
    keep_decimal_rest source precision

  let bad_hexadecimal () = bad_input "not a valid float in hexadecimal notation"

  let keep_hexadecimal_rest source precision =
    if keep_one source (( = ) '.') && is_next source (fun c -> not (is_letter 'p' c)) then
      keep_fraction source precision (fun source -> keep_number source 'x');
    if keep_one source (is_letter 'p') then if is_over source then bad_hexadecimal () else keep_signed source

  (* %h *)
  let hexadecimal_float source precision =
    let need_more () = if is_over source then bad_hexadecimal () in
    let keep_letter letter = if at_end source || not (keep_one source (is_letter letter)) then bad_hexadecimal () in
    let keep_word = String.iter keep_letter in
    need_more ();
    keep_sign source;
    need_more ();
    match Char.lowercase_ascii (current source) with
    | 'n' -> keep_word "nan"
    | 'i' -> keep_word "infinity"
    | _ ->
        keep_letter '0';
        need_more ();
        keep_letter 'x';
        if is_next source (fun c -> c <> '.' && not (is_letter 'p' c)) then keep_number source 'x';
        keep_hexadecimal_rest source precision

  (* %F: as in source code, so with a digit first, and a point or an exponent. *)
  let float_literal source precision =
    let need wanted = if not (is_next source wanted) then bad_input "no dot or exponent part found in float token" in
    let anything _ = true in
    need anything;
    keep_sign source;
    need is_decimal;
    if keep_one source (( = ) '0') && keep_one source (is_letter 'x') then begin
      need anything;
      keep_number source 'x';
      need (fun c -> c = '.' || is_letter 'p' c);
      keep_hexadecimal_rest source precision
    end
    else begin
      keep_digits source is_decimal;
      need (fun c -> c = '.' || is_letter 'e' c);
      keep_decimal_rest source precision
    end

  (* ---- Text ---- *)

  (* %s: up to a blank, or up to the mark of an `@c` that follows, which is consumed. *)
  let word source = function
    | None -> keep_all source (fun c -> not (is_blank c))
    | Some mark ->
        keep_all source (fun c -> c <> mark);
        if source.width <> 0 && not source.has_ended then skip source

  (* %[..]: here a mark must follow, unless the input ends. *)
  let run source members mark =
    keep_all source (fun c -> members.[Char.code c] <> '\000' && mark <> Some c);
    if source.width = 0 then ignore (at_end source);
    match mark with Some mark when not source.has_ended -> expect source mark | _ -> ()

  let boolean source =
    (match current source with
    | 't' -> source.width <- 4
    | 'f' -> source.width <- 5
    | c -> bad_input ("the character " ^ show c ^ " cannot start a boolean"));
    word source None;
    match take_token source with
    | "true" -> true
    | "false" -> false
    | other -> bad_input ("invalid boolean '" ^ other ^ "'")

  (* What follows a backslash. Its digits count as one character of the width. *)
  let escape source =
    let illegal c = bad_input ("illegal escape character " ^ show c) in
    let next_digit is_digit =
      fetch source;
      let c = if source.has_ended then '\000' else current source in
      if is_digit c then c else illegal c
    in
    match required source "a Char" with
    | '\\' | '\'' | '"' -> keep source
    | 'n' -> keep_as source '\n'
    | 't' -> keep_as source '\t'
    | 'r' -> keep_as source '\r'
    | 'b' -> keep_as source '\b'
    | 'x' -> keep_as source (Char.chr (int_of_string ("0x" ^ String.init 2 (fun _ -> next_digit is_hexadecimal))))
    | '0' .. '9' as first ->
        let digits = String.init 3 (fun i -> if i = 0 then first else next_digit is_decimal) in
        if int_of_string digits > 255 then bad_input ("bad character decimal encoding \\" ^ digits);
        keep_as source (Char.chr (int_of_string digits))
    | c -> illegal c

  (* %C *)
  let char_literal source =
    expect source '\'';
    if required source "a Char" = '\\' then (skip source; escape source) else keep source;
    ignore (required source "a Char");
    expect source '\''

  (* %S *)
  let string_literal source =
    let next () = required source "a String" in
    let skip_line_end () = skip source; while next () = ' ' do skip source done in
    let after_backslash () =
      match next () with
      | '\n' -> skip_line_end ()
      | '\r' ->
          skip source;
          if next () = '\n' then skip_line_end () else keep_as source '\r'
      | _ -> escape source
    in
    expect source '"';
    while next () <> '"' do
      if current source = '\\' then (skip source; after_backslash ()) else keep source
    done;
    skip source
end

module Scanning = struct
  type in_channel = Scanner.source
  type scanbuf = in_channel
  type file_name = string

  let from_function next =
    Scanner.make "unnamed function" ignore (fun () -> try Char.code (next ()) with End_of_file -> Scanner.no_character)

  let from_string text =
    let next = ref 0 in
    Scanner.make "unnamed character string" ignore (fun () ->
        if !next = String.length text then Scanner.no_character else (incr next; Char.code text.[!next - 1]))

  (* It reads ahead as far as OCaml's does, which a program that also reads the channel itself can see. *)
  let named_channel ~at_end name channel =
    let block = Bytes.create 1024 and next = ref 0 and size = ref 0 and has_ended = ref false in
    Scanner.make name (fun () -> close_in channel) (fun () ->
        if !next = !size && not !has_ended then begin
          size := input channel block 0 (Bytes.length block);
          next := 0;
          if !size = 0 then (has_ended := true; at_end channel)
        end;
        if !has_ended then Scanner.no_character else (incr next; Char.code (Bytes.get block (!next - 1))))

  let from_channel channel = named_channel ~at_end:ignore "unnamed Stdlib input channel" channel
  let stdin = named_channel ~at_end:ignore "-" stdin
  let open_in path = if path = "-" then stdin else named_channel ~at_end:close_in path (open_in path)
  let open_in_bin = open_in
  let from_file = open_in
  let from_file_bin = open_in
  let close_in (source : in_channel) = source.close ()
  let name_of_input (source : in_channel) = source.name
  let end_of_input = Scanner.at_end
  let beginning_of_input (source : in_channel) = source.characters = 0
end

type ('a, 'b, 'c, 'd) scanner = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd, 'd) format6 -> 'c
type ('a, 'b, 'c, 'd) scanner_opt = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd option, 'd) format6 -> 'c

(* ---- Formats that come as input ---- *)

let quoted text = string (Char.code 'S') 0 0 text

(* A mistake's `width` is where it ends in the format. *)
let mistake token =
  let at place what = "at character number " ^ string_of_int place ^ ", " ^ what in
  match token.letter with
  | '\000' | '[' when not (String.starts_with ~prefix:"has a " token.inner) ->
      at token.width "unexpected end of format"
  | ('(' | '{') when String.starts_with ~prefix:"has no" token.inner ->
      let closer = if token.letter = '(' then ")" else "}" in
      "unclosed sub-format, expected \"%" ^ closer ^ "\" at character number " ^ string_of_int token.width
  | letter when String.starts_with ~prefix:"is not" token.inner ->
      at (token.width - 1) ("invalid conversion \"%" ^ String.make 1 letter ^ "\"")
  | _ -> "`" ^ token.text ^ "` " ^ token.inner

(* `text`, once it is known to be a format with the type of `model`, which a message calls `name`. *)
let checked_format text ~model ~name =
  let rec check format =
    tokens_of format
    |> List.iter (fun token ->
           if token.kind = Mistake then
             Scanner.bad_input ("invalid format " ^ quoted text ^ ": " ^ mistake token)
           else if token.kind = Directive || token.letter <> '[' then check token.inner)
  in
  let only_peeks token = token.letter = 'c' && token.spec land 0x300 = 0x200 && token.width = 0 && not token.is_skipped in
  check text;
  (* In OCaml, `%0c` fits no model. *)
  if digest text <> digest model || List.exists only_peeks (tokens_of text) then
    Scanner.bad_input ("bad input: format type mismatch between " ^ quoted text ^ " and " ^ quoted name);
  text

let format_from_string text (model : ('a, 'b, 'c, 'd, 'e, 'f) format6) : ('a, 'b, 'c, 'd, 'e, 'f) format6 =
  let model = string_of_format model in
  cast (checked_format text ~model ~name:model)

let read_string source = Scanner.string_literal source; Scanner.take_token source

let bscanf_format (source : Scanning.in_channel) model receiver =
  source.width <- max_int;
  receiver (format_from_string (read_string source) model)

let sscanf_format text model receiver = bscanf_format (Scanning.from_string text) model receiver

(* ---- Conversions ---- *)

let bad_conversion letter = invalid_arg ("scanf: bad conversion \"%" ^ String.make 1 letter ^ "\"")

(* `mark` is the c of an `@c` that follows. *)
let rec convert (source : Scanning.in_channel) token mark : any =
  if token.width_kind = Argument || token.precision_kind = Argument then bad_conversion '*';
  if token.spec land 0x100 <> 0 then bad_conversion '-';
  (* A `0` with no digits after it is a width. *)
  source.width <- (if token.width_kind = Literal || token.spec land 0x200 <> 0 then token.width else max_int);
  let precision = if token.precision_kind = Literal then token.precision else max_int in
  let text () = Scanner.take_token source in
  match token.letter with
  | 'd' | 'i' | 'u' | 'x' | 'X' | 'o' -> (
      Scanner.integer source token.letter;
      let text () = match token.letter with 'd' | 'i' -> text () | base -> "0" ^ String.make 1 base ^ text () in
      match token.size with
      | Int_size -> cast (int_of_string (text ()))
      | Int32_size -> cast (Int32.of_string (text ()))
      | Int64_size | Nativeint_size -> cast (Int64.of_string (text ())))
  | ('h' | 'H' | 'F') when token.is_skipped -> convert source { token with letter = 'f' } mark
  | 'f' | 'e' | 'E' | 'g' | 'G' -> Scanner.decimal_float source precision; cast (float_of_string (text ()))
  | 'h' | 'H' -> Scanner.hexadecimal_float source precision; cast (float_of_string (text ()))
  | 'F' -> Scanner.float_literal source precision; cast (float_of_string (text ()))
  | 's' -> Scanner.word source mark; cast (text ())
  | '[' -> Scanner.run source token.inner mark; cast (text ())
  | 'S' -> cast (read_string source)
  | 'c' when source.width = 0 -> cast (Scanner.current source)
  | 'c' -> Scanner.keep source; cast (text ()).[0]
  | 'C' -> Scanner.char_literal source; cast (text ()).[0]
  | 'b' | 'B' -> cast (Scanner.boolean source)
  | 'n' -> cast (Scanner.position source)
  | 'l' -> cast source.lines
  | 'N' | 'L' -> cast source.tokens
  | '(' | '{' -> cast (checked_format (read_string source) ~model:token.inner ~name:(digest token.inner))
  | letter -> bad_conversion letter

(* ---- Following a format ---- *)

(* Adds the values that it reads to `values`, last first. `readers` are the functions for the `%r`s. *)
let rec scan source readers values = function
  | [] -> values
  | { kind = Conversion; letter = '!'; _ } :: rest ->
      if Scanner.at_end source then scan source readers values rest else Scanner.bad_input "end of input not found"
  | ({ kind = Conversion; _ } as token) :: rest -> (
      let add value = if token.is_skipped then values else value :: values in
      match (token.letter, rest) with
      | 'r', _ -> scan source (List.tl readers) (add (List.hd readers source)) rest
      | '(', _ ->
          let format = convert source token None in
          scan source readers (add format) (tokens_of (cast format) @ rest)
      | ('s' | '['), ({ kind = Directive; letter; text; _ } as mark) :: rest
        when token.letter = 's' || (letter <> '[' && letter <> '{') ->
          let values = add (convert source token (Some letter)) in
          scan source readers values ({ mark with text = String.sub text 2 (String.length text - 2) } :: rest)
      | _ -> scan source readers (add (convert source token None)) rest)
  | token :: rest ->
      Scanner.match_text source token.text;
      scan source readers values (if token.inner = "" then rest else tokens_of token.inner @ rest)

(* Takes a function for each `%r`, and gives them all to `finish`. *)
let rec take_readers (finish : _ list -> any) readers = function
  | [] -> finish (List.rev readers)
  | { kind = Conversion; letter = 'r'; _ } :: rest -> cast (fun reader -> take_readers finish (reader :: readers) rest)
  | ({ kind = Conversion; letter = '('; inner; _ } | { kind = Directive; inner; _ }) :: rest ->
      take_readers finish readers (tokens_of inner @ rest)
  | _ :: rest -> take_readers finish readers rest

let rec apply (f : any) = function
  | [] -> f
  | (last : any) :: earlier -> (cast (apply f earlier) : any -> any) last

(* Gives `fail` the reason if the input does not fit. *)
let scan_or_else ~succeed ~fail (source : Scanning.in_channel) format =
  let format = string_of_format format in
  let tokens = tokens_of format in
  let run readers receiver : any =
    Buffer.clear source.token;
    match scan source readers [] tokens with
    | values -> succeed (apply receiver values)
    | exception ((Scan_failure _ | Failure _ | End_of_file) as failure) -> cast (fail source failure)
    | exception Invalid_argument reason -> invalid_arg (reason ^ " in format " ^ quoted format)
  in
  cast (take_readers (fun readers -> cast (run readers)) [] tokens)

let report source = function
  | Scan_failure reason | Failure reason ->
      Scanner.bad_input ("scanf: bad input at char number " ^ string_of_int (Scanner.position source) ^ ": " ^ reason)
  | failure -> raise failure

let kscanf source fail format = scan_or_else ~succeed:Fun.id ~fail source format
let bscanf source format = kscanf source report format
let sscanf text format = bscanf (Scanning.from_string text) format
let scanf format = bscanf Scanning.stdin format
let ksscanf text fail format = kscanf (Scanning.from_string text) fail format
let bscanf_opt source format = scan_or_else ~succeed:(fun x -> cast (Some x)) ~fail:(fun _ _ -> None) source format
let sscanf_opt text format = bscanf_opt (Scanning.from_string text) format
let scanf_opt format = bscanf_opt Scanning.stdin format
let unescaped text = sscanf ("\"" ^ text ^ "\"") "%S%!" Fun.id
