(* Printf's conversions, and the interpreter of formats that Printf and Format share. At run time a format is its
   string.

   A full application of a Printf function to a literal format never reaches the interpreter. Lowering
   evaluates the arguments, then turns each piece of the format into a call of one function below:

                         fprintf channel            bprintf buffer           sprintf
     text, or plain %s   output_string channel s    add_string buffer s      s
     plain %d            output_int channel n       add_string buffer (decimal n)      decimal n
     other conversions   as text, of `int spec width precision n`, `float ...` and so on
     %a                  f channel x                f buffer x               f () x
     %t                  f channel                  f buffer                 f ()
     %!                  flush channel              nothing                  nothing

   and for sprintf it joins the strings: `join [| s1; s2; ... |]`.

   A conversion's `spec` is the code of its letter plus its flags:

     0x100 `-`    0x200 `0`    0x400 `+`    0x800 space    0x1000 `#`    0x2000 a precision is given

   A missing width or precision is 0. One given as `*` is passed as it comes, even if negative. *)

external int : int -> int -> int -> int -> string = "miser_format_int" (* d i u x X o *)
external int32 : int -> int -> int -> int32 -> string = "miser_format_int32"
external int64 : int -> int -> int -> int64 -> string = "miser_format_int64"
external float : int -> int -> int -> float -> string = "miser_format_float" (* f F e E g G h H *)
external string : int -> int -> int -> string -> string = "miser_format_string" (* s S *)
external char : int -> int -> int -> char -> string = "miser_format_char" (* c C *)
let bool spec width precision b = string spec width precision (string_of_bool b) (* b B *)

external decimal : int -> string = "miser_string_of_int"
external join : string array -> string = "miser_string_join"
external output_string : out_channel -> string -> unit = "miser_output_string"
external output_int : out_channel -> int -> unit = "miser_output_int"
external flush : out_channel -> unit = "miser_flush"
let add_string buffer text = Buffer.add_string buffer text

(* ---- Tokens ---- *)

(* These follow runtime/format_syntax.h, whose reader the type checker uses too. *)
type kind = Plain_text | Conversion | Directive | Mistake
type size = Int_size | Int32_size | Int64_size | Nativeint_size
type number = Absent | Literal | Argument

type token = {
  kind : kind;
  letter : char; (* Of a conversion or a directive. *)
  spec : int;
  size : size;
  is_skipped : bool;
  width_kind : number;
  width : int;
  precision_kind : number;
  precision : int;
  text : string;
  inner : string; (* For `%[`, a flag for each character. For a mistake, what is wrong. *)
}

open struct
  external read_tokens : string -> token list = "miser_format_tokens"
  external hash : string -> int = "miser_hash_string"
  external make_array : int -> 'a -> 'a array = "miser_array_make"
  external get : 'a array -> int -> 'a = "%array_get"
  external set : 'a array -> int -> 'a -> unit = "%array_set"

  (* The formats read lately, so that one in a loop is read once. *)
  let cache_size = 512
  let cache = make_array cache_size ("", [])
end

let tokens_of format =
  let slot = hash format land (cache_size - 1) in
  let known, tokens = get cache slot in
  if known == format || known = format then tokens
  else begin
    let tokens = read_tokens format in
    set cache slot (format, tokens);
    tokens
  end

(* The simplest format with the same type, which is what `%{..%}` prints: "%5x, %-3s" gives "%i%s". *)
let rec digest format =
  let star = function Argument -> "%i" | Absent | Literal -> "" in
  let value token =
    match token.letter with
    | 's' | 'S' | '[' -> "%s"
    | 'c' | 'C' -> "%c"
    | 'b' | 'B' -> "%B"
    | 'f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'h' | 'H' -> "%f"
    | 'a' -> "%a"
    | 't' -> "%t"
    | 'r' -> "%r"
    | '!' -> ""
    | '{' -> "%{" ^ digest token.inner ^ "%}"
    | '(' -> "%(" ^ digest token.inner ^ "%)"
    | _ -> (
        match token.size with
        | Int_size -> "%i"
        | Int32_size -> "%li"
        | Int64_size -> "%Li"
        | Nativeint_size -> "%ni")
  in
  let part token =
    match (token.kind, token.is_skipped, token.letter) with
    | Conversion, false, _ -> star token.width_kind ^ star token.precision_kind ^ value token
    | Conversion, true, 'r' -> "%_r"
    | Conversion, true, '(' | Directive, _, _ -> digest token.inner
    | _ -> ""
  in
  let rec add whole = function [] -> whole | token :: rest -> add (whole ^ part token) rest in
  add "" (tokens_of format)

(* ---- The interpreter ---- *)

(* Nothing is printed until every argument has come, so the output waits in a list. 'sink and 'answer are the
   argument and the result of a %t function. *)
type ('sink, 'answer) piece =
  | Text of string
  | Call of ('sink -> 'answer)
  | Flush
  | Layout of token * ('sink, 'answer) piece list (* A directive, and the `<..>` that names a box or a tag. *)

(* What a step returns depends on the rest of the format, which the type checker has seen and we have not. *)
type any

external cast : 'a -> 'b = "%opaque"

open struct
  let rec reverse onto = function [] -> onto | piece :: rest -> reverse (piece :: onto) rest
  let refusal conversion = Call (fun _ -> invalid_arg ("Printf: bad conversion " ^ conversion))

  let text_of token width precision (value : any) =
    let spec = token.spec in
    match (token.letter, token.size) with
    | 's', _ when width = 0 -> cast value
    | ('s' | 'S'), _ -> string spec width precision (cast value)
    | ('c' | 'C'), _ -> char spec width precision (cast value)
    | ('b' | 'B'), _ -> bool spec width precision (cast value)
    | ('f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'h' | 'H'), _ -> float spec width precision (cast value)
    | ('n' | 'l' | 'L' | 'N'), _ -> int (int_of_char 'u') 0 0 (cast value)
    | '{', _ -> digest token.inner
    | _, Int_size -> int spec width precision (cast value)
    | _, Int32_size -> int32 spec width precision (cast value)
    | _, (Int64_size | Nativeint_size) -> int64 spec width precision (cast value)

  (* Takes the tokens' arguments and uses none. *)
  let rec skip (finish : unit -> any) tokens : any =
    let rec drop count tokens = if count = 0 then skip finish tokens else cast (fun _ -> drop (count - 1) tokens) in
    match tokens with
    | [] -> finish ()
    | { kind = Conversion; is_skipped = false; letter; width_kind; precision_kind; inner; _ } :: rest ->
        let stars = (if width_kind = Argument then 1 else 0) + if precision_kind = Argument then 1 else 0 in
        let values = match letter with '!' -> 0 | 'a' -> 2 | _ -> 1 in
        drop (stars + values) (if letter = '(' then tokens_of inner @ rest else rest)
    | ({ kind = Conversion; letter = '('; inner; _ } | { kind = Directive; letter = '[' | '{'; inner; _ }) :: rest ->
        skip finish (tokens_of inner @ rest)
    | _ :: rest -> skip finish rest

  (* `pieces` is what has been gathered so far, last first. *)
  let rec gather (finish : _ piece list -> any) pieces = function
    | [] -> finish (reverse [] pieces)
    | token :: rest -> (
        match token.kind with
        | Plain_text -> gather finish (Text token.text :: pieces) rest
        | Directive when token.inner = "" -> gather finish (Layout (token, []) :: pieces) rest
        | Directive ->
            gather (fun name -> gather finish (Layout (token, name) :: pieces) rest) [] (tokens_of token.inner)
        | Conversion when token.is_skipped -> skip (fun () -> gather finish (refusal "%_" :: pieces) rest) [ token ]
        | Conversion when token.width_kind = Argument ->
            cast (fun width -> take_precision finish pieces token width rest)
        | Conversion -> take_precision finish pieces token token.width rest
        | Mistake -> assert false)

  and take_precision finish pieces token width rest =
    if token.precision_kind <> Argument then take_value finish pieces token width token.precision rest
    else cast (fun precision -> take_value finish pieces token width precision rest)

  and take_value finish pieces token width precision rest =
    match token.letter with
    | 'a' -> cast (fun print x -> gather finish (Call (fun sink -> print sink x) :: pieces) rest)
    | 't' -> cast (fun print -> gather finish (Call print :: pieces) rest)
    | '!' -> gather finish (Flush :: pieces) rest
    | '(' -> cast (fun format -> gather finish pieces (tokens_of format @ rest))
    | '[' | 'r' -> cast (fun _ -> gather finish (refusal "%[" :: pieces) rest)
    | _ -> cast (fun value -> gather finish (Text (text_of token width precision value) :: pieces) rest)
end

(* Takes the format's arguments one by one, then gives `finish` the pieces in order. *)
let interpret (finish : ('sink, 'answer) piece list -> 'result)
    (format : ('f, 'sink, 'answer, 'result) format4) : 'f =
  cast (gather (cast finish) [] (tokens_of (string_of_format format)))

(* Takes them, and converts none. *)
let discard (finish : unit -> 'result) (format : ('f, 'sink, 'answer, 'result) format4) : 'f =
  cast (skip (cast finish) (tokens_of (string_of_format format)))

(* ---- Printf's sinks, for which a directive is text ---- *)

let rec print ~write ~call ~flush sink = function
  | [] -> ()
  | piece :: rest ->
      (match piece with
      | Text s -> write sink s
      | Call f -> call sink f
      | Flush -> flush sink
      | Layout (directive, name) -> write sink directive.text; print ~write ~call ~flush sink name);
      print ~write ~call ~flush sink rest

let to_channel channel pieces = print ~write:output_string ~call:( |> ) ~flush channel pieces
let to_buffer buffer pieces = print ~write:add_string ~call:( |> ) ~flush:ignore buffer pieces

let to_string pieces =
  let buffer = Buffer.create 64 in
  print ~write:add_string ~call:(fun buffer show -> add_string buffer (show ())) ~flush:ignore buffer pieces;
  Buffer.contents buffer
