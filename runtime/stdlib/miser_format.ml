(* Printf's conversions, and an interpreter of formats. At run time a format is its string.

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

(* ---- The interpreter ---- *)

(* Nothing is printed until every argument has come, so the output waits in a list, last piece first.
   'sink and 'answer are the argument and the result of a %t function. *)
type ('sink, 'answer) piece = Text of string | Call of ('sink -> 'answer) | Flush

open struct
  (* What a step returns depends on the rest of the format, which the type checker has seen and we have not. *)
  type any
  external cast : 'a -> 'b = "%opaque"
  external length : string -> int = "%length"
  external get : string -> int -> char = "%string_get"
  external sub : string -> int -> int -> string = "miser_bytes_sub"
  external index : string -> int -> char -> int = "miser_string_index"

  let flag = function '-' -> 0x100 | '0' -> 0x200 | '+' -> 0x400 | ' ' -> 0x800 | '#' -> 0x1000 | _ -> 0
  let has_precision = 0x2000

  (* Reads a width or a precision at i, and goes on with it and the position after it. *)
  let number format i (continue : int -> int -> any) : any =
    let rec digits value i =
      match get format i with
      | '0' .. '9' as digit -> digits ((10 * value) + int_of_char digit - 48) (i + 1)
      | _ -> continue value i
    in
    if get format i = '*' then cast (fun value -> continue value (i + 1)) else digits 0 i

  let rec text finish format pieces i : any =
    let percent = index format i '%' in
    let stop = if percent < 0 then length format else percent in
    let pieces = if stop > i then Text (sub format i (stop - i)) :: pieces else pieces in
    if percent < 0 then finish pieces else flags finish format pieces 0 (percent + 1)

  and flags finish format pieces spec i =
    let bit = flag (get format i) in
    if bit <> 0 then flags finish format pieces (spec lor bit) (i + 1)
    else
      number format i (fun width i ->
          if get format i <> '.' then conversion finish format pieces spec width 0 i
          else number format (i + 1) (conversion finish format pieces (spec lor has_precision) width))

  and conversion finish format pieces spec width precision i =
    let next piece = text finish format (piece :: pieces) (i + 1) in
    let spec_at i = spec lor int_of_char (get format i) in
    let take convert last : any =
      cast (fun x -> text finish format (Text (convert (spec_at last) width precision x) :: pieces) (last + 1))
    in
    match get format i with
    | 'd' | 'i' | 'u' | 'x' | 'X' | 'o' -> take int i
    | 'n' -> take (fun _ -> int (int_of_char 'u')) i
    | 'l' -> take int32 (i + 1)
    | 'L' -> take int64 (i + 1)
    | 'f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'h' | 'H' -> take float i
    | 's' | 'S' -> take string i
    | 'c' | 'C' -> take char i
    | 'b' | 'B' -> take bool i
    | 'a' -> cast (fun print x -> next (Call (fun sink -> print sink x)))
    | 't' -> cast (fun print -> next (Call print))
    | '!' -> next Flush
    | ',' -> text finish format pieces (i + 1)
    | '%' | '@' -> next (Text (sub format i 1))
    | _ -> invalid_arg "Printf: bad conversion"

  let rec reverse onto = function [] -> onto | piece :: rest -> reverse (piece :: onto) rest
end

(* Takes the format's arguments one by one, then gives `finish` the pieces in order. *)
let interpret (finish : ('sink, 'answer) piece list -> 'result)
    (format : ('f, 'sink, 'answer, 'result) format4) : 'f =
  cast (text (fun pieces -> cast (finish (reverse [] pieces))) (string_of_format format) [] 0)

let rec to_channel channel = function
  | [] -> ()
  | piece :: rest ->
      (match piece with
      | Text s -> output_string channel s
      | Call print -> print channel
      | Flush -> flush channel);
      to_channel channel rest

let rec to_buffer buffer = function
  | [] -> ()
  | piece :: rest ->
      (match piece with Text s -> add_string buffer s | Call print -> print buffer | Flush -> ());
      to_buffer buffer rest

let to_string pieces =
  let buffer = Buffer.create 64 in
  let rec add = function
    | [] -> Buffer.contents buffer
    | piece :: rest ->
        (match piece with
        | Text s -> add_string buffer s
        | Call show -> add_string buffer (show ())
        | Flush -> ());
        add rest
  in
  add pieces
