(* The names that are in scope at the start of every file. It is typed at every compile, so it names no other
   module. Throughout the library, each external is a row of the table in
   ir/primitives.cpp. *)

(* ---- Exceptions ---- *)

external raise : exn -> 'a = "%raise"
external raise_notrace : exn -> 'a = "%raise_notrace"
let failwith message = raise (Failure message)
let invalid_arg message = raise (Invalid_argument message)

exception Exit
exception Match_failure = Match_failure
exception Assert_failure = Assert_failure
exception Invalid_argument = Invalid_argument
exception Failure = Failure
exception Not_found = Not_found
exception Out_of_memory = Out_of_memory
exception Stack_overflow = Stack_overflow
exception Sys_error = Sys_error
exception End_of_file = End_of_file
exception Division_by_zero = Division_by_zero
exception Sys_blocked_io = Sys_blocked_io

(* ---- Values of any type: see Generic ---- *)

external dyn : 'a -> dyn = "%inject"

(* ---- Comparison, booleans and application ---- *)

external ( = ) : 'a -> 'a -> bool = "%equal"
external ( <> ) : 'a -> 'a -> bool = "%not_equal"
external ( < ) : 'a -> 'a -> bool = "%less"
external ( > ) : 'a -> 'a -> bool = "%greater"
external ( <= ) : 'a -> 'a -> bool = "%less_equal"
external ( >= ) : 'a -> 'a -> bool = "%greater_equal"
external compare : 'a -> 'a -> int = "%compare"
external min : 'a -> 'a -> 'a = "%min"
external max : 'a -> 'a -> 'a = "%max"
external ( == ) : 'a -> 'a -> bool = "%eq"
external ( != ) : 'a -> 'a -> bool = "%ne"
external not : bool -> bool = "%bool_not"
external ( && ) : bool -> bool -> bool = "%and"
external ( || ) : bool -> bool -> bool = "%or"
external ( |> ) : 'a -> ('a -> 'b) -> 'b = "%revapply"
external ( @@ ) : ('a -> 'b) -> 'a -> 'b = "%apply"
external ignore : 'a -> unit = "%ignore"
external __LINE__ : int = "%line"
external __FILE__ : string = "%file"
external __LOC__ : string = "%loc"
external __POS__ : string * int * int * int = "%pos"
external __MODULE__ : string = "%module"
external __FUNCTION__ : string = "%function"
external __LINE_OF__ : 'a -> int * 'a = "%line_of"
external __LOC_OF__ : 'a -> string * 'a = "%loc_of"
external __POS_OF__ : 'a -> (string * int * int * int) * 'a = "%pos_of"

(* ---- Integers ---- *)

external ( ~- ) : int -> int = "%int_neg"
external ( ~+ ) : int -> int = "%identity"
external ( + ) : int -> int -> int = "%int_add"
external ( - ) : int -> int -> int = "%int_sub"
external ( * ) : int -> int -> int = "%int_mul"
external ( / ) : int -> int -> int = "%int_div"
external ( mod ) : int -> int -> int = "%int_mod"
external ( land ) : int -> int -> int = "%int_and"
external ( lor ) : int -> int -> int = "%int_or"
external ( lxor ) : int -> int -> int = "%int_xor"
external ( lsl ) : int -> int -> int = "%int_lsl"
external ( lsr ) : int -> int -> int = "%int_lsr"
external ( asr ) : int -> int -> int = "%int_asr"
let succ n = n + 1
let pred n = n - 1
let abs n = if n >= 0 then n else -n
let lnot n = n lxor -1
let max_int = 4611686018427387903
let min_int = -4611686018427387904

(* ---- Floats ---- *)

external ( ~-. ) : float -> float = "%float_neg"
external ( ~+. ) : float -> float = "%identity"
external ( +. ) : float -> float -> float = "%float_add"
external ( -. ) : float -> float -> float = "%float_sub"
external ( *. ) : float -> float -> float = "%float_mul"
external ( /. ) : float -> float -> float = "%float_div"
external ( ** ) : float -> float -> float = "pow"
external sqrt : float -> float = "%float_sqrt"
external abs_float : float -> float = "%float_abs"
external exp : float -> float = "exp"
external expm1 : float -> float = "expm1"
external log : float -> float = "log"
external log10 : float -> float = "log10"
external log1p : float -> float = "log1p"
external sin : float -> float = "sin"
external cos : float -> float = "cos"
external tan : float -> float = "tan"
external asin : float -> float = "asin"
external acos : float -> float = "acos"
external atan : float -> float = "atan"
external sinh : float -> float = "sinh"
external cosh : float -> float = "cosh"
external tanh : float -> float = "tanh"
external asinh : float -> float = "asinh"
external acosh : float -> float = "acosh"
external atanh : float -> float = "atanh"
external ceil : float -> float = "ceil"
external floor : float -> float = "floor"
external atan2 : float -> float -> float = "atan2"
external hypot : float -> float -> float = "hypot"
external copysign : float -> float -> float = "copysign"
external mod_float : float -> float -> float = "fmod"
external ldexp : float -> int -> float = "miser_ldexp"
external float : int -> float = "%float_of_int"
external float_of_int : int -> float = "%float_of_int"
external truncate : float -> int = "%int_of_float"
external int_of_float : float -> int = "%int_of_float"

open struct
  external float_of_bits : int64 -> float = "%float_of_bits"
  external frexp_exponent : float -> int = "miser_frexp_exponent"
  external trunc : float -> float = "trunc"
end

let infinity = float_of_bits 0x7FF0_0000_0000_0000L
let neg_infinity = float_of_bits 0xFFF0_0000_0000_0000L
let nan = float_of_bits 0x7FF8_0000_0000_0001L
let max_float = 0x1.fffffffffffffp1023
let min_float = 0x1p-1022
let epsilon_float = 0x1p-52

let frexp x =
  let exponent = frexp_exponent x in
  (ldexp x (-exponent), exponent)

let modf x =
  let whole = trunc x in
  (copysign (if whole = x then 0. else x -. whole) x, whole)

include (struct type floatarray = float array end : sig type floatarray end)

type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

let classify_float x =
  let size = abs_float x in
  if size > max_float then FP_infinite
  else if size >= min_float then FP_normal
  else if size > 0. then FP_subnormal
  else if size = 0. then FP_zero
  else FP_nan

(* ---- Pairs, references, results and lists ---- *)

external fst : 'a * 'b -> 'a = "%fst"
external snd : 'a * 'b -> 'b = "%snd"

type 'a ref = { mutable contents : 'a }

external ref : 'a -> 'a ref = "%ref"
external ( ! ) : 'a ref -> 'a = "%deref"
external ( := ) : 'a ref -> 'a -> unit = "%assign"
external incr : int ref -> unit = "%incr"
external decr : int ref -> unit = "%decr"

type ('a, 'b) result = Ok of 'a | Error of 'b

open struct
  external open_cons : 'a -> 'a list = "%open_cons"
  external set_tail : 'a list -> 'a list -> unit = "%set_tail"

  let rec append_after last front back =
    match front with
    | [] -> set_tail last back
    | x :: rest ->
        let cell = open_cons x in
        set_tail last cell;
        append_after cell rest back
end

let ( @ ) front back =
  match front with
  | [] -> back
  | x :: rest ->
      let first = open_cons x in
      append_after first rest back;
      first

(* ---- Characters and strings ---- *)

external ( ^ ) : string -> string -> string = "miser_string_append"
external int_of_char : char -> int = "%identity"
external string_of_int : int -> string = "miser_string_of_int"
external int_of_string : string -> int = "miser_int_of_string"
external string_of_float : float -> string = "miser_string_of_float"
external float_of_string : string -> float = "miser_float_of_string"

open struct
  external unsafe_char_of_int : int -> char = "%identity"
  external string_of_bytes : bytes -> string = "%identity"
  external length : string -> int = "%length"
  external char_at : string -> int -> char = "%string_get"
  external create_bytes : int -> bytes = "miser_bytes_create"
  let is_outside text start count = start < 0 || count < 0 || start > length text - count
end

let char_of_int n = if n < 0 || n > 255 then raise (Invalid_argument "char_of_int") else unsafe_char_of_int n
let string_of_bool b = if b then "true" else "false"
let bool_of_string = function "true" -> true | "false" -> false | _ -> invalid_arg "bool_of_string"
let bool_of_string_opt = function "true" -> Some true | "false" -> Some false | _ -> None
let int_of_string_opt text = try Some (int_of_string text) with Failure _ -> None
let float_of_string_opt text = try Some (float_of_string text) with Failure _ -> None

(* ---- Formats ---- *)

type ('a, 'b, 'c, 'd) format4 = ('a, 'b, 'c, 'c, 'c, 'd) format6
type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4

external string_of_format : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> string = "%identity"
external format_of_string : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('a, 'b, 'c, 'd, 'e, 'f) format6 = "%identity"

open struct
  external unsafe_format : string -> ('a, 'b, 'c, 'd, 'e, 'f) format6 = "%identity"
end

external ( ^^ ) :
  ('a, 'b, 'c, 'd, 'e, 'f) format6 -> ('f, 'b, 'c, 'e, 'g, 'h) format6 -> ('a, 'b, 'c, 'd, 'g, 'h) format6
  = "miser_format_append"

(* ---- Channels ---- *)

type in_channel
type out_channel

type open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc | Open_excl | Open_binary | Open_text
  | Open_nonblock

open struct
  external standard_input : int -> in_channel = "miser_standard_channel"
  external standard_output : int -> out_channel = "miser_standard_channel"
  external open_input : string -> int -> int -> in_channel = "miser_open_channel"
  external open_output : string -> int -> int -> out_channel = "miser_open_channel"
  external close_output : out_channel -> unit = "miser_close_channel"
  external output_int : out_channel -> int -> unit = "miser_output_int"
  external output_converted : out_channel -> char -> int -> int -> 'a -> unit = "miser_output_converted"
  external unsafe_output : out_channel -> string -> int -> int -> unit = "miser_output_substring"
  external unsafe_input : in_channel -> bytes -> int -> int -> int = "miser_input"
  external flag_number : open_flag -> int = "%identity"
  let rec flag_bits = function [] -> 0 | flag :: rest -> (1 lsl flag_number flag) lor flag_bits rest
end

let stdin = standard_input 0
let stdout = standard_output 1
let stderr = standard_output 2

let open_out_gen flags permissions path = open_output path (flag_bits flags lor 0x200) permissions
let open_out path = open_out_gen [ Open_wronly; Open_creat; Open_trunc ] 0o666 path
let open_out_bin path = open_out path
external flush : out_channel -> unit = "miser_flush"
external flush_all : unit -> unit = "miser_flush_all"
external output_char : out_channel -> char -> unit = "miser_output_char"
external output_byte : out_channel -> int -> unit = "miser_output_char"
external output_string : out_channel -> string -> unit = "miser_output_string"
external output_bytes : out_channel -> bytes -> unit = "miser_output_string"
external seek_out : out_channel -> int -> unit = "miser_channel_seek"
external pos_out : out_channel -> int = "miser_channel_position"
external out_channel_length : out_channel -> int = "miser_channel_length"

let output channel bytes start count =
  if is_outside (string_of_bytes bytes) start count then invalid_arg "output";
  unsafe_output channel (string_of_bytes bytes) start count

let output_substring channel text start count =
  if is_outside text start count then invalid_arg "output_substring";
  unsafe_output channel text start count

let output_binary_int channel n = for byte = 3 downto 0 do output_byte channel (n asr (8 * byte)) done
let close_out channel = flush channel; close_output channel

let close_out_noerr channel =
  (try flush channel with Sys_error _ -> ());
  try close_output channel with Sys_error _ -> ()

let set_binary_mode_out (_ : out_channel) (_ : bool) = ()

let open_in_gen flags permissions path = open_input path (flag_bits flags) permissions
let open_in path = open_in_gen [ Open_rdonly ] 0 path
let open_in_bin path = open_in path
external input_char : in_channel -> char = "miser_input_char"
external input_byte : in_channel -> int = "miser_input_char"
external input_line : in_channel -> string = "miser_input_line"
external seek_in : in_channel -> int -> unit = "miser_channel_seek"
external pos_in : in_channel -> int = "miser_channel_position"
external in_channel_length : in_channel -> int = "miser_channel_length"
external close_in : in_channel -> unit = "miser_close_channel"

let input channel bytes start count =
  if is_outside (string_of_bytes bytes) start count then invalid_arg "input";
  unsafe_input channel bytes start count

let rec really_input channel bytes start count =
  if is_outside (string_of_bytes bytes) start count then invalid_arg "really_input";
  if count > 0 then
    match unsafe_input channel bytes start count with
    | 0 -> raise End_of_file
    | got -> really_input channel bytes (start + got) (count - got)

let unsafe_really_input = really_input

let really_input_string channel count =
  let bytes = create_bytes count in
  really_input channel bytes 0 count;
  string_of_bytes bytes

let input_binary_int channel =
  let n = ref 0 in
  for _ = 1 to 4 do n := (!n lsl 8) lor input_byte channel done;
  (!n lsl 31) asr 31

let close_in_noerr channel = try close_in channel with Sys_error _ -> ()
let set_binary_mode_in (_ : in_channel) (_ : bool) = ()

module LargeFile = struct
  open struct
    external wide : int -> int64 = "%int64_of_int"
    external narrow : int64 -> int = "%int_of_int64"
  end

  let seek_out channel position = seek_out channel (narrow position)
  let pos_out channel = wide (pos_out channel)
  let out_channel_length channel = wide (out_channel_length channel)
  let seek_in channel position = seek_in channel (narrow position)
  let pos_in channel = wide (pos_in channel)
  let in_channel_length channel = wide (in_channel_length channel)
end

let print_char c = output_char stdout c
let print_string text = output_string stdout text
let print_bytes bytes = output_bytes stdout bytes
let print_int n = output_int stdout n
let print_float (x : float) = output_converted stdout '.' 0 0 x
let print_newline () = output_char stdout '\n'; flush stdout
let print_endline text = output_string stdout text; print_newline ()
let prerr_char c = output_char stderr c
let prerr_string text = output_string stderr text
let prerr_bytes bytes = output_bytes stderr bytes
let prerr_int n = output_int stderr n
let prerr_float (x : float) = output_converted stderr '.' 0 0 x
let prerr_newline () = output_char stderr '\n'; flush stderr
let prerr_endline text = output_string stderr text; prerr_newline ()
let read_line () = flush stdout; input_line stdin
let read_int () = int_of_string (read_line ())
let read_int_opt () = int_of_string_opt (read_line ())
let read_float () = float_of_string (read_line ())
let read_float_opt () = float_of_string_opt (read_line ())

(* ---- The end of the program ---- *)

open struct
  external end_process : int -> unit = "miser_exit"
end

(* A call keeps its handler, which an `at_exit` function may need; the external has none, as it is taken not
   to raise. The last line shows the optimiser that nothing follows. *)
let[@inline never] exit status =
  end_process status;
  assert false

external at_exit : (unit -> unit) -> unit = "miser_at_exit"
external do_at_exit : unit -> unit = "miser_do_at_exit"

let valid_float_lexem text =
  let rec is_integer i = i = length text || match char_at text i with '0' .. '9' | '-' -> is_integer (i + 1) | _ -> false in
  if is_integer 0 then text ^ "." else text

type extension_constructor (* Only what is out of Obj makes one. *)

(* See Marshal. *)
external input_value : in_channel -> 'a = "%absent"
external output_value : out_channel -> 'a -> unit = "%absent"
