(* Uses each value that the language promises of the library, at its OCaml type. *)
type a and b and c and d and e and f and g and h

module Int_map = Map.Make (Int)
module Int_set = Set.Make (Int)

let count = ref 0
let keep value = ignore (Sys.opaque_identity value); incr count

let () =
  keep (( = ) : a -> a -> bool);
  keep (( <> ) : a -> a -> bool);
  keep (( < ) : a -> a -> bool);
  keep (( > ) : a -> a -> bool);
  keep (( <= ) : a -> a -> bool);
  keep (( >= ) : a -> a -> bool);
  keep (( == ) : a -> a -> bool);
  keep (( != ) : a -> a -> bool);
  keep (compare : a -> a -> int);
  keep (min : a -> a -> a);
  keep (max : a -> a -> a);
  keep (not : bool -> bool);
  keep (( && ) : bool -> bool -> bool);
  keep (( || ) : bool -> bool -> bool);
  keep (( |> ) : a -> (a -> b) -> b);
  keep (( @@ ) : (a -> b) -> a -> b);
  keep (( ~- ) : int -> int);
  keep (( ~+ ) : int -> int);
  keep (( + ) : int -> int -> int);
  keep (( - ) : int -> int -> int);
  keep (( * ) : int -> int -> int);
  keep (( / ) : int -> int -> int);
  keep (( mod ) : int -> int -> int);
  keep (succ : int -> int);
  keep (pred : int -> int);
  keep (abs : int -> int);
  keep (max_int : int);
  keep (min_int : int);
  keep (( land ) : int -> int -> int);
  keep (( lor ) : int -> int -> int);
  keep (( lxor ) : int -> int -> int);
  keep (lnot : int -> int);
  keep (( lsl ) : int -> int -> int);
  keep (( lsr ) : int -> int -> int);
  keep (( asr ) : int -> int -> int);
  keep (( ~-. ) : float -> float);
  keep (( ~+. ) : float -> float);
  keep (( +. ) : float -> float -> float);
  keep (( -. ) : float -> float -> float);
  keep (( *. ) : float -> float -> float);
  keep (( /. ) : float -> float -> float);
  keep (( ** ) : float -> float -> float);
  keep (sqrt : float -> float);
  keep (exp : float -> float);
  keep (log : float -> float);
  keep (log10 : float -> float);
  keep (sin : float -> float);
  keep (cos : float -> float);
  keep (tan : float -> float);
  keep (asin : float -> float);
  keep (acos : float -> float);
  keep (atan : float -> float);
  keep (atan2 : float -> float -> float);
  keep (sinh : float -> float);
  keep (cosh : float -> float);
  keep (tanh : float -> float);
  keep (hypot : float -> float -> float);
  keep (ceil : float -> float);
  keep (floor : float -> float);
  keep (abs_float : float -> float);
  keep (copysign : float -> float -> float);
  keep (mod_float : float -> float -> float);
  keep (frexp : float -> float * int);
  keep (ldexp : float -> int -> float);
  keep (modf : float -> float * float);
  keep (float : int -> float);
  keep (float_of_int : int -> float);
  keep (truncate : float -> int);
  keep (int_of_float : float -> int);
  keep (infinity : float);
  keep (neg_infinity : float);
  keep (nan : float);
  keep (max_float : float);
  keep (min_float : float);
  keep (epsilon_float : float);
  keep (classify_float : float -> fpclass);
  keep (( ^ ) : string -> string -> string);
  keep (( @ ) : a list -> a list -> a list);
  keep (( ^^ ) : (a, b, c, d, e, f) format6 -> (f, b, c, e, g, h) format6 -> (a, b, c, d, g, h) format6);
  keep (fst : a * b -> a);
  keep (snd : a * b -> b);
  keep (ignore : a -> unit);
  keep (ref : a -> a ref);
  keep (( ! ) : a ref -> a);
  keep (( := ) : a ref -> a -> unit);
  keep (incr : int ref -> unit);
  keep (decr : int ref -> unit);
  keep (raise : exn -> a);
  keep (raise_notrace : exn -> a);
  keep (failwith : string -> a);
  keep (invalid_arg : string -> a);
  keep (exit : int -> a);
  keep (at_exit : (unit -> unit) -> unit);
  keep (int_of_char : char -> int);
  keep (char_of_int : int -> char);
  keep (string_of_bool : bool -> string);
  keep (bool_of_string : string -> bool);
  keep (bool_of_string_opt : string -> bool option);
  keep (string_of_int : int -> string);
  keep (int_of_string : string -> int);
  keep (int_of_string_opt : string -> int option);
  keep (string_of_float : float -> string);
  keep (float_of_string : string -> float);
  keep (float_of_string_opt : string -> float option);
  keep (format_of_string : (a, b, c, d, e, f) format6 -> (a, b, c, d, e, f) format6);
  keep (__LINE__ : int);
  keep (__FILE__ : string);
  keep (__LOC__ : string);
  keep (stdin : in_channel);
  keep (stdout : out_channel);
  keep (stderr : out_channel);
  keep (print_char : char -> unit);
  keep (print_string : string -> unit);
  keep (print_bytes : bytes -> unit);
  keep (print_int : int -> unit);
  keep (print_float : float -> unit);
  keep (print_endline : string -> unit);
  keep (print_newline : unit -> unit);
  keep (prerr_char : char -> unit);
  keep (prerr_string : string -> unit);
  keep (prerr_int : int -> unit);
  keep (prerr_float : float -> unit);
  keep (prerr_endline : string -> unit);
  keep (prerr_newline : unit -> unit);
  keep (read_line : unit -> string);
  keep (read_int : unit -> int);
  keep (read_int_opt : unit -> int option);
  keep (read_float : unit -> float);
  keep (open_in : string -> in_channel);
  keep (open_in_bin : string -> in_channel);
  keep (open_out : string -> out_channel);
  keep (open_out_bin : string -> out_channel);
  keep (close_in : in_channel -> unit);
  keep (close_out : out_channel -> unit);
  keep (flush : out_channel -> unit);
  keep (flush_all : unit -> unit);
  keep (input : in_channel -> bytes -> int -> int -> int);
  keep (input_char : in_channel -> char);
  keep (input_byte : in_channel -> int);
  keep (input_line : in_channel -> string);
  keep (really_input_string : in_channel -> int -> string);
  keep (in_channel_length : in_channel -> int);
  keep (output : out_channel -> bytes -> int -> int -> unit);
  keep (output_char : out_channel -> char -> unit);
  keep (output_byte : out_channel -> int -> unit);
  keep (output_string : out_channel -> string -> unit);
  keep (output_bytes : out_channel -> bytes -> unit);
  keep (output_substring : out_channel -> string -> int -> int -> unit)

let () =
  keep (List.length : a list -> int);
  keep (List.is_empty : a list -> bool);
  keep (List.cons : a -> a list -> a list);
  keep (List.hd : a list -> a);
  keep (List.tl : a list -> a list);
  keep (List.nth : a list -> int -> a);
  keep (List.nth_opt : a list -> int -> a option);
  keep (List.rev : a list -> a list);
  keep (List.init : int -> (int -> a) -> a list);
  keep (List.append : a list -> a list -> a list);
  keep (List.rev_append : a list -> a list -> a list);
  keep (List.concat : a list list -> a list);
  keep (List.flatten : a list list -> a list);
  keep (List.equal : (a -> a -> bool) -> a list -> a list -> bool);
  keep (List.compare : (a -> a -> int) -> a list -> a list -> int);
  keep (List.compare_lengths : a list -> b list -> int);
  keep (List.compare_length_with : a list -> int -> int);
  keep (List.iter : (a -> unit) -> a list -> unit);
  keep (List.iteri : (int -> a -> unit) -> a list -> unit);
  keep (List.map : (a -> b) -> a list -> b list);
  keep (List.mapi : (int -> a -> b) -> a list -> b list);
  keep (List.rev_map : (a -> b) -> a list -> b list);
  keep (List.filter_map : (a -> b option) -> a list -> b list);
  keep (List.concat_map : (a -> b list) -> a list -> b list);
  keep (List.fold_left : (a -> b -> a) -> a -> b list -> a);
  keep (List.fold_right : (a -> b -> b) -> a list -> b -> b);
  keep (List.fold_left_map : (a -> b -> a * c) -> a -> b list -> a * c list);
  keep (List.iter2 : (a -> b -> unit) -> a list -> b list -> unit);
  keep (List.map2 : (a -> b -> c) -> a list -> b list -> c list);
  keep (List.fold_left2 : (a -> b -> c -> a) -> a -> b list -> c list -> a);
  keep (List.fold_right2 : (a -> b -> c -> c) -> a list -> b list -> c -> c);
  keep (List.for_all : (a -> bool) -> a list -> bool);
  keep (List.exists : (a -> bool) -> a list -> bool);
  keep (List.for_all2 : (a -> b -> bool) -> a list -> b list -> bool);
  keep (List.exists2 : (a -> b -> bool) -> a list -> b list -> bool);
  keep (List.mem : a -> a list -> bool);
  keep (List.memq : a -> a list -> bool);
  keep (List.find : (a -> bool) -> a list -> a);
  keep (List.find_opt : (a -> bool) -> a list -> a option);
  keep (List.find_index : (a -> bool) -> a list -> int option);
  keep (List.find_map : (a -> b option) -> a list -> b option);
  keep (List.find_mapi : (int -> a -> b option) -> a list -> b option);
  keep (List.filter : (a -> bool) -> a list -> a list);
  keep (List.find_all : (a -> bool) -> a list -> a list);
  keep (List.filteri : (int -> a -> bool) -> a list -> a list);
  keep (List.partition : (a -> bool) -> a list -> a list * a list);
  keep (List.take : int -> a list -> a list);
  keep (List.drop : int -> a list -> a list);
  keep (List.take_while : (a -> bool) -> a list -> a list);
  keep (List.drop_while : (a -> bool) -> a list -> a list);
  keep (List.assoc : a -> (a * b) list -> b);
  keep (List.assoc_opt : a -> (a * b) list -> b option);
  keep (List.assq : a -> (a * b) list -> b);
  keep (List.assq_opt : a -> (a * b) list -> b option);
  keep (List.mem_assoc : a -> (a * b) list -> bool);
  keep (List.remove_assoc : a -> (a * b) list -> (a * b) list);
  keep (List.split : (a * b) list -> a list * b list);
  keep (List.combine : a list -> b list -> (a * b) list);
  keep (List.sort : (a -> a -> int) -> a list -> a list);
  keep (List.stable_sort : (a -> a -> int) -> a list -> a list);
  keep (List.fast_sort : (a -> a -> int) -> a list -> a list);
  keep (List.sort_uniq : (a -> a -> int) -> a list -> a list);
  keep (List.merge : (a -> a -> int) -> a list -> a list -> a list);
  keep (List.partition_map : (a -> (b, c) Either.t) -> a list -> b list * c list);
  keep (List.to_seq : a list -> a Seq.t);
  keep (List.of_seq : a Seq.t -> a list)

let () =
  keep (Array.length : a array -> int);
  keep (Array.get : a array -> int -> a);
  keep (Array.set : a array -> int -> a -> unit);
  keep (Array.unsafe_get : a array -> int -> a);
  keep (Array.unsafe_set : a array -> int -> a -> unit);
  keep (Array.make : int -> a -> a array);
  keep (Array.create_float : int -> float array);
  keep (Array.init : int -> (int -> a) -> a array);
  keep (Array.make_matrix : int -> int -> a -> a array array);
  keep (Array.append : a array -> a array -> a array);
  keep (Array.concat : a array list -> a array);
  keep (Array.sub : a array -> int -> int -> a array);
  keep (Array.copy : a array -> a array);
  keep (Array.fill : a array -> int -> int -> a -> unit);
  keep (Array.blit : a array -> int -> a array -> int -> int -> unit);
  keep (Array.to_list : a array -> a list);
  keep (Array.of_list : a list -> a array);
  keep (Array.iter : (a -> unit) -> a array -> unit);
  keep (Array.iteri : (int -> a -> unit) -> a array -> unit);
  keep (Array.map : (a -> b) -> a array -> b array);
  keep (Array.mapi : (int -> a -> b) -> a array -> b array);
  keep (Array.iter2 : (a -> b -> unit) -> a array -> b array -> unit);
  keep (Array.map2 : (a -> b -> c) -> a array -> b array -> c array);
  keep (Array.fold_left : (a -> b -> a) -> a -> b array -> a);
  keep (Array.fold_right : (a -> b -> b) -> a array -> b -> b);
  keep (Array.for_all : (a -> bool) -> a array -> bool);
  keep (Array.exists : (a -> bool) -> a array -> bool);
  keep (Array.mem : a -> a array -> bool);
  keep (Array.find_opt : (a -> bool) -> a array -> a option);
  keep (Array.sort : (a -> a -> int) -> a array -> unit);
  keep (Array.stable_sort : (a -> a -> int) -> a array -> unit);
  keep (Array.fast_sort : (a -> a -> int) -> a array -> unit);
  keep (Array.to_seq : a array -> a Seq.t);
  keep (Array.of_seq : a Seq.t -> a array)

let () =
  keep (String.length : string -> int);
  keep (String.get : string -> int -> char);
  keep (String.unsafe_get : string -> int -> char);
  keep (String.make : int -> char -> string);
  keep (String.init : int -> (int -> char) -> string);
  keep (String.sub : string -> int -> int -> string);
  keep (String.blit : string -> int -> bytes -> int -> int -> unit);
  keep (String.concat : string -> string list -> string);
  keep (String.cat : string -> string -> string);
  keep (String.equal : String.t -> String.t -> bool);
  keep (String.compare : String.t -> String.t -> int);
  keep (String.contains : string -> char -> bool);
  keep (String.split_on_char : char -> string -> string list);
  keep (String.map : (char -> char) -> string -> string);
  keep (String.mapi : (int -> char -> char) -> string -> string);
  keep (String.iter : (char -> unit) -> string -> unit);
  keep (String.iteri : (int -> char -> unit) -> string -> unit);
  keep (String.fold_left : (a -> char -> a) -> a -> string -> a);
  keep (String.fold_right : (char -> a -> a) -> string -> a -> a);
  keep (String.for_all : (char -> bool) -> string -> bool);
  keep (String.exists : (char -> bool) -> string -> bool);
  keep (String.trim : string -> string);
  keep (String.escaped : string -> string);
  keep (String.uppercase_ascii : string -> string);
  keep (String.lowercase_ascii : string -> string);
  keep (String.capitalize_ascii : string -> string);
  keep (String.uncapitalize_ascii : string -> string);
  keep (String.index : string -> char -> int);
  keep (String.index_opt : string -> char -> int option);
  keep (String.rindex : string -> char -> int);
  keep (String.rindex_opt : string -> char -> int option);
  keep (String.index_from : string -> int -> char -> int);
  keep (String.index_from_opt : string -> int -> char -> int option);
  keep (String.starts_with : prefix:string -> string -> bool);
  keep (String.ends_with : suffix:string -> string -> bool);
  keep (String.to_seq : String.t -> char Seq.t);
  keep (String.of_seq : char Seq.t -> String.t)

let () =
  keep (Bytes.length : bytes -> int);
  keep (Bytes.get : bytes -> int -> char);
  keep (Bytes.set : bytes -> int -> char -> unit);
  keep (Bytes.unsafe_get : bytes -> int -> char);
  keep (Bytes.unsafe_set : bytes -> int -> char -> unit);
  keep (Bytes.create : int -> bytes);
  keep (Bytes.make : int -> char -> bytes);
  keep (Bytes.init : int -> (int -> char) -> bytes);
  keep (Bytes.empty : bytes);
  keep (Bytes.copy : bytes -> bytes);
  keep (Bytes.of_string : string -> bytes);
  keep (Bytes.to_string : bytes -> string);
  keep (Bytes.unsafe_of_string : string -> bytes);
  keep (Bytes.unsafe_to_string : bytes -> string);
  keep (Bytes.sub : bytes -> int -> int -> bytes);
  keep (Bytes.sub_string : bytes -> int -> int -> string);
  keep (Bytes.fill : bytes -> int -> int -> char -> unit);
  keep (Bytes.blit : bytes -> int -> bytes -> int -> int -> unit);
  keep (Bytes.unsafe_blit : bytes -> int -> bytes -> int -> int -> unit);
  keep (Bytes.blit_string : string -> int -> bytes -> int -> int -> unit);
  keep (Bytes.cat : bytes -> bytes -> bytes);
  keep (Bytes.concat : bytes -> bytes list -> bytes);
  keep (Bytes.iter : (char -> unit) -> bytes -> unit);
  keep (Bytes.iteri : (int -> char -> unit) -> bytes -> unit);
  keep (Bytes.map : (char -> char) -> bytes -> bytes);
  keep (Bytes.index : bytes -> char -> int);
  keep (Bytes.contains : bytes -> char -> bool);
  keep (Bytes.trim : bytes -> bytes);
  keep (Bytes.uppercase_ascii : bytes -> bytes);
  keep (Bytes.equal : Bytes.t -> Bytes.t -> bool);
  keep (Bytes.compare : Bytes.t -> Bytes.t -> int)

let () =
  keep (Char.code : char -> int);
  keep (Char.chr : int -> char);
  keep (Char.unsafe_chr : int -> char);
  keep (Char.escaped : char -> string);
  keep (Char.lowercase_ascii : char -> char);
  keep (Char.uppercase_ascii : char -> char);
  keep (Char.compare : Char.t -> Char.t -> int);
  keep (Char.equal : Char.t -> Char.t -> bool)

let () =
  keep (Buffer.create : int -> Buffer.t);
  keep (Buffer.contents : Buffer.t -> string);
  keep (Buffer.to_bytes : Buffer.t -> bytes);
  keep (Buffer.sub : Buffer.t -> int -> int -> string);
  keep (Buffer.nth : Buffer.t -> int -> char);
  keep (Buffer.length : Buffer.t -> int);
  keep (Buffer.clear : Buffer.t -> unit);
  keep (Buffer.reset : Buffer.t -> unit);
  keep (Buffer.truncate : Buffer.t -> int -> unit);
  keep (Buffer.add_char : Buffer.t -> char -> unit);
  keep (Buffer.add_string : Buffer.t -> string -> unit);
  keep (Buffer.add_bytes : Buffer.t -> bytes -> unit);
  keep (Buffer.add_substring : Buffer.t -> string -> int -> int -> unit);
  keep (Buffer.add_buffer : Buffer.t -> Buffer.t -> unit);
  keep (Buffer.output_buffer : out_channel -> Buffer.t -> unit)

let () =
  keep (Hashtbl.create : ?random:bool -> int -> (a, b) Hashtbl.t);
  keep (Hashtbl.clear : (a, b) Hashtbl.t -> unit);
  keep (Hashtbl.reset : (a, b) Hashtbl.t -> unit);
  keep (Hashtbl.copy : (a, b) Hashtbl.t -> (a, b) Hashtbl.t);
  keep (Hashtbl.add : (a, b) Hashtbl.t -> a -> b -> unit);
  keep (Hashtbl.replace : (a, b) Hashtbl.t -> a -> b -> unit);
  keep (Hashtbl.find : (a, b) Hashtbl.t -> a -> b);
  keep (Hashtbl.find_opt : (a, b) Hashtbl.t -> a -> b option);
  keep (Hashtbl.find_all : (a, b) Hashtbl.t -> a -> b list);
  keep (Hashtbl.mem : (a, b) Hashtbl.t -> a -> bool);
  keep (Hashtbl.remove : (a, b) Hashtbl.t -> a -> unit);
  keep (Hashtbl.iter : (a -> b -> unit) -> (a, b) Hashtbl.t -> unit);
  keep (Hashtbl.fold : (a -> b -> c -> c) -> (a, b) Hashtbl.t -> c -> c);
  keep (Hashtbl.filter_map_inplace : (a -> b -> b option) -> (a, b) Hashtbl.t -> unit);
  keep (Hashtbl.length : (a, b) Hashtbl.t -> int);
  keep (Hashtbl.hash : a -> int);
  keep (Hashtbl.to_seq : (a, b) Hashtbl.t -> (a * b) Seq.t);
  keep (Hashtbl.to_seq_keys : (a, b) Hashtbl.t -> a Seq.t);
  keep (Hashtbl.to_seq_values : (a, b) Hashtbl.t -> b Seq.t);
  keep (Hashtbl.of_seq : (a * b) Seq.t -> (a, b) Hashtbl.t)

let () =
  keep (Queue.create : unit -> a Queue.t);
  keep (Queue.add : a -> a Queue.t -> unit);
  keep (Queue.push : a -> a Queue.t -> unit);
  keep (Queue.take : a Queue.t -> a);
  keep (Queue.pop : a Queue.t -> a);
  keep (Queue.drop : a Queue.t -> unit);
  keep (Queue.take_opt : a Queue.t -> a option);
  keep (Queue.peek : a Queue.t -> a);
  keep (Queue.top : a Queue.t -> a);
  keep (Queue.peek_opt : a Queue.t -> a option);
  keep (Queue.clear : a Queue.t -> unit);
  keep (Queue.copy : a Queue.t -> a Queue.t);
  keep (Queue.is_empty : a Queue.t -> bool);
  keep (Queue.length : a Queue.t -> int);
  keep (Queue.iter : (a -> unit) -> a Queue.t -> unit);
  keep (Queue.fold : (a -> b -> a) -> a -> b Queue.t -> a);
  keep (Queue.transfer : a Queue.t -> a Queue.t -> unit)

let () =
  keep (Stack.create : unit -> a Stack.t);
  keep (Stack.push : a -> a Stack.t -> unit);
  keep (Stack.pop : a Stack.t -> a);
  keep (Stack.drop : a Stack.t -> unit);
  keep (Stack.pop_opt : a Stack.t -> a option);
  keep (Stack.top : a Stack.t -> a);
  keep (Stack.top_opt : a Stack.t -> a option);
  keep (Stack.clear : a Stack.t -> unit);
  keep (Stack.copy : a Stack.t -> a Stack.t);
  keep (Stack.is_empty : a Stack.t -> bool);
  keep (Stack.length : a Stack.t -> int);
  keep (Stack.iter : (a -> unit) -> a Stack.t -> unit);
  keep (Stack.fold : (a -> b -> a) -> a -> b Stack.t -> a)

let () =
  keep (Option.none : a option);
  keep (Option.some : a -> a option);
  keep (Option.get : a option -> a);
  keep (Option.bind : a option -> (a -> b option) -> b option);
  keep (Option.join : a option option -> a option);
  keep (Option.map : (a -> b) -> a option -> b option);
  keep (Option.iter : (a -> unit) -> a option -> unit);
  keep (Option.is_none : a option -> bool);
  keep (Option.is_some : a option -> bool);
  keep (Option.equal : (a -> a -> bool) -> a option -> a option -> bool);
  keep (Option.compare : (a -> a -> int) -> a option -> a option -> int);
  keep (Option.to_list : a option -> a list);
  keep (Option.value : a option -> default:a -> a);
  keep (Option.fold : none:a -> some:(b -> a) -> b option -> a);
  keep (Option.to_result : none:a -> b option -> (b, a) result)

let () =
  keep (Result.ok : a -> (a, b) result);
  keep (Result.error : a -> (b, a) result);
  keep (Result.get_ok : (a, b) result -> a);
  keep (Result.get_error : (a, b) result -> b);
  keep (Result.bind : (a, b) result -> (a -> (c, b) result) -> (c, b) result);
  keep (Result.map : (a -> b) -> (a, c) result -> (b, c) result);
  keep (Result.map_error : (a -> b) -> (c, a) result -> (c, b) result);
  keep (Result.iter : (a -> unit) -> (a, b) result -> unit);
  keep (Result.is_ok : (a, b) result -> bool);
  keep (Result.is_error : (a, b) result -> bool);
  keep (Result.to_option : (a, b) result -> a option);
  keep (Result.value : (a, b) result -> default:a -> a);
  keep (Result.fold : ok:(a -> b) -> error:(c -> b) -> (a, c) result -> b)

let () =
  keep (Int.zero : int);
  keep (Int.one : int);
  keep (Int.add : int -> int -> int);
  keep (Int.sub : int -> int -> int);
  keep (Int.mul : int -> int -> int);
  keep (Int.div : int -> int -> int);
  keep (Int.rem : int -> int -> int);
  keep (Int.neg : int -> int);
  keep (Int.abs : int -> int);
  keep (Int.succ : int -> int);
  keep (Int.pred : int -> int);
  keep (Int.min : int -> int -> int);
  keep (Int.max : int -> int -> int);
  keep (Int.max_int : int);
  keep (Int.min_int : int);
  keep (Int.equal : int -> int -> bool);
  keep (Int.compare : int -> int -> int);
  keep (Int.to_float : int -> float);
  keep (Int.of_float : float -> int);
  keep (Int.to_string : int -> string)

let () =
  keep (Float.add : float -> float -> float);
  keep (Float.sub : float -> float -> float);
  keep (Float.mul : float -> float -> float);
  keep (Float.div : float -> float -> float);
  keep (Float.neg : float -> float);
  keep (Float.abs : float -> float);
  keep (Float.rem : float -> float -> float);
  keep (Float.sqrt : float -> float);
  keep (Float.pow : float -> float -> float);
  keep (Float.exp : float -> float);
  keep (Float.log : float -> float);
  keep (Float.sin : float -> float);
  keep (Float.cos : float -> float);
  keep (Float.floor : float -> float);
  keep (Float.ceil : float -> float);
  keep (Float.round : float -> float);
  keep (Float.trunc : float -> float);
  keep (Float.pi : float);
  keep (Float.nan : float);
  keep (Float.infinity : float);
  keep (Float.neg_infinity : float);
  keep (Float.epsilon : float);
  keep (Float.is_nan : float -> bool);
  keep (Float.is_finite : float -> bool);
  keep (Float.is_integer : float -> bool);
  keep (Float.min : Float.t -> Float.t -> Float.t);
  keep (Float.max : float -> float -> float);
  keep (Float.equal : Float.t -> Float.t -> bool);
  keep (Float.compare : Float.t -> Float.t -> int);
  keep (Float.of_int : int -> float);
  keep (Float.to_int : float -> int);
  keep (Float.of_string : string -> float);
  keep (Float.to_string : float -> string)

let () =
  keep (Bool.not : bool -> bool);
  keep (Bool.equal : bool -> bool -> bool);
  keep (Bool.compare : bool -> bool -> int);
  keep (Bool.to_int : bool -> int);
  keep (Bool.to_string : bool -> string)

let () =
  keep (Fun.id : a -> a);
  keep (Fun.const : a -> b -> a);
  keep (Fun.flip : (a -> b -> c) -> b -> a -> c);
  keep (Fun.negate : (a -> bool) -> a -> bool);
  keep (Fun.protect : finally:(unit -> unit) -> (unit -> a) -> a)

let () =
  keep (Printf.printf : (a, out_channel, unit) format -> a);
  keep (Printf.eprintf : (a, out_channel, unit) format -> a);
  keep (Printf.fprintf : out_channel -> (a, out_channel, unit) format -> a);
  keep (Printf.sprintf : (a, unit, string) format -> a);
  keep (Printf.bprintf : Buffer.t -> (a, Buffer.t, unit) format -> a);
  keep (Printf.ksprintf : (string -> a) -> (b, unit, string, a) format4 -> b);
  keep (Printf.kfprintf : (out_channel -> a) -> out_channel -> (b, out_channel, unit, a) format4 -> b);
  keep (Printf.ifprintf : a -> (b, a, c, unit) format4 -> b)

let () =
  keep (Printexc.to_string : exn -> string)

let () =
  keep (Random.init : int -> unit);
  keep (Random.full_init : int array -> unit);
  keep (Random.self_init : unit -> unit);
  keep (Random.bits : unit -> int);
  keep (Random.int : int -> int);
  keep (Random.full_int : int -> int);
  keep (Random.float : float -> float);
  keep (Random.bool : unit -> bool)

let () =
  keep (Random.State.make : int array -> Random.State.t);
  keep (Random.State.make_self_init : unit -> Random.State.t);
  keep (Random.State.copy : Random.State.t -> Random.State.t);
  keep (Random.State.bits : Random.State.t -> int);
  keep (Random.State.int : Random.State.t -> int -> int);
  keep (Random.State.float : Random.State.t -> float -> float);
  keep (Random.State.bool : Random.State.t -> bool)

let () =
  keep (Sys.argv : string array);
  keep (Sys.getenv : string -> string);
  keep (Sys.getenv_opt : string -> string option);
  keep (Sys.time : unit -> float);
  keep (Sys.opaque_identity : a -> a);
  keep (Sys.word_size : int);
  keep (Sys.int_size : int);
  keep (Sys.max_array_length : int);
  keep (Sys.max_string_length : int);
  keep (Sys.os_type : string);
  keep (Sys.file_exists : string -> bool);
  keep (Sys.remove : string -> unit)

let () =
  keep (Gc.minor : unit -> unit);
  keep (Gc.full_major : unit -> unit);
  keep (Gc.compact : unit -> unit);
  keep (Gc.minor_words : unit -> float);
  keep (Gc.allocated_bytes : unit -> float);
  keep (Gc.print_stat : out_channel -> unit)

let () =
  keep (In_channel.input_line : In_channel.t -> string option);
  keep (In_channel.input_all : In_channel.t -> string);
  keep (In_channel.input_lines : In_channel.t -> string list);
  keep (In_channel.with_open_text : string -> (In_channel.t -> a) -> a)

let () =
  keep (Int_map.empty : a Int_map.t);
  keep (Int_map.is_empty : a Int_map.t -> bool);
  keep (Int_map.singleton : Int_map.key -> a -> a Int_map.t);
  keep (Int_map.add : Int_map.key -> a -> a Int_map.t -> a Int_map.t);
  keep (Int_map.update : Int_map.key -> (a option -> a option) -> a Int_map.t -> a Int_map.t);
  keep (Int_map.remove : Int_map.key -> a Int_map.t -> a Int_map.t);
  keep (Int_map.mem : Int_map.key -> a Int_map.t -> bool);
  keep (Int_map.find : Int_map.key -> a Int_map.t -> a);
  keep (Int_map.find_opt : Int_map.key -> a Int_map.t -> a option);
  keep (Int_map.find_first_opt : (Int_map.key -> bool) -> a Int_map.t -> (Int_map.key * a) option);
  keep (Int_map.find_last_opt : (Int_map.key -> bool) -> a Int_map.t -> (Int_map.key * a) option);
  keep (Int_map.merge : (Int_map.key -> a option -> b option -> c option) -> a Int_map.t -> b Int_map.t -> c Int_map.t);
  keep (Int_map.union : (Int_map.key -> a -> a -> a option) -> a Int_map.t -> a Int_map.t -> a Int_map.t);
  keep (Int_map.cardinal : a Int_map.t -> int);
  keep (Int_map.bindings : a Int_map.t -> (Int_map.key * a) list);
  keep (Int_map.min_binding : a Int_map.t -> Int_map.key * a);
  keep (Int_map.min_binding_opt : a Int_map.t -> (Int_map.key * a) option);
  keep (Int_map.max_binding : a Int_map.t -> Int_map.key * a);
  keep (Int_map.max_binding_opt : a Int_map.t -> (Int_map.key * a) option);
  keep (Int_map.choose : a Int_map.t -> Int_map.key * a);
  keep (Int_map.choose_opt : a Int_map.t -> (Int_map.key * a) option);
  keep (Int_map.iter : (Int_map.key -> a -> unit) -> a Int_map.t -> unit);
  keep (Int_map.fold : (Int_map.key -> a -> b -> b) -> a Int_map.t -> b -> b);
  keep (Int_map.map : (a -> b) -> a Int_map.t -> b Int_map.t);
  keep (Int_map.mapi : (Int_map.key -> a -> b) -> a Int_map.t -> b Int_map.t);
  keep (Int_map.filter : (Int_map.key -> a -> bool) -> a Int_map.t -> a Int_map.t);
  keep (Int_map.filter_map : (Int_map.key -> a -> b option) -> a Int_map.t -> b Int_map.t);
  keep (Int_map.partition : (Int_map.key -> a -> bool) -> a Int_map.t -> a Int_map.t * a Int_map.t);
  keep (Int_map.split : Int_map.key -> a Int_map.t -> a Int_map.t * a option * a Int_map.t);
  keep (Int_map.for_all : (Int_map.key -> a -> bool) -> a Int_map.t -> bool);
  keep (Int_map.exists : (Int_map.key -> a -> bool) -> a Int_map.t -> bool);
  keep (Int_map.equal : (a -> a -> bool) -> a Int_map.t -> a Int_map.t -> bool);
  keep (Int_map.compare : (a -> a -> int) -> a Int_map.t -> a Int_map.t -> int);
  keep (Int_map.of_list : (Int_map.key * a) list -> a Int_map.t);
  keep (Int_map.to_list : a Int_map.t -> (Int_map.key * a) list);
  keep (Int_map.to_seq : a Int_map.t -> (Int_map.key * a) Seq.t);
  keep (Int_map.of_seq : (Int_map.key * a) Seq.t -> a Int_map.t)

let () =
  keep (Int_set.empty : Int_set.t);
  keep (Int_set.is_empty : Int_set.t -> bool);
  keep (Int_set.singleton : Int_set.elt -> Int_set.t);
  keep (Int_set.add : Int_set.elt -> Int_set.t -> Int_set.t);
  keep (Int_set.remove : Int_set.elt -> Int_set.t -> Int_set.t);
  keep (Int_set.mem : Int_set.elt -> Int_set.t -> bool);
  keep (Int_set.find_opt : Int_set.elt -> Int_set.t -> Int_set.elt option);
  keep (Int_set.union : Int_set.t -> Int_set.t -> Int_set.t);
  keep (Int_set.inter : Int_set.t -> Int_set.t -> Int_set.t);
  keep (Int_set.diff : Int_set.t -> Int_set.t -> Int_set.t);
  keep (Int_set.disjoint : Int_set.t -> Int_set.t -> bool);
  keep (Int_set.subset : Int_set.t -> Int_set.t -> bool);
  keep (Int_set.cardinal : Int_set.t -> int);
  keep (Int_set.elements : Int_set.t -> Int_set.elt list);
  keep (Int_set.min_elt : Int_set.t -> Int_set.elt);
  keep (Int_set.min_elt_opt : Int_set.t -> Int_set.elt option);
  keep (Int_set.max_elt : Int_set.t -> Int_set.elt);
  keep (Int_set.max_elt_opt : Int_set.t -> Int_set.elt option);
  keep (Int_set.choose : Int_set.t -> Int_set.elt);
  keep (Int_set.choose_opt : Int_set.t -> Int_set.elt option);
  keep (Int_set.iter : (Int_set.elt -> unit) -> Int_set.t -> unit);
  keep (Int_set.fold : (Int_set.elt -> a -> a) -> Int_set.t -> a -> a);
  keep (Int_set.map : (Int_set.elt -> Int_set.elt) -> Int_set.t -> Int_set.t);
  keep (Int_set.filter : (Int_set.elt -> bool) -> Int_set.t -> Int_set.t);
  keep (Int_set.filter_map : (Int_set.elt -> Int_set.elt option) -> Int_set.t -> Int_set.t);
  keep (Int_set.partition : (Int_set.elt -> bool) -> Int_set.t -> Int_set.t * Int_set.t);
  keep (Int_set.split : Int_set.elt -> Int_set.t -> Int_set.t * bool * Int_set.t);
  keep (Int_set.for_all : (Int_set.elt -> bool) -> Int_set.t -> bool);
  keep (Int_set.exists : (Int_set.elt -> bool) -> Int_set.t -> bool);
  keep (Int_set.equal : Int_set.t -> Int_set.t -> bool);
  keep (Int_set.compare : Int_set.t -> Int_set.t -> int);
  keep (Int_set.of_list : Int_set.elt list -> Int_set.t);
  keep (Int_set.to_list : Int_set.t -> Int_set.elt list);
  keep (Int_set.to_seq : Int_set.t -> Int_set.elt Seq.t);
  keep (Int_set.of_seq : Int_set.elt Seq.t -> Int_set.t)

let () =
  keep (Seq.empty : a Seq.t);
  keep (Seq.return : a -> a Seq.t);
  keep (Seq.cons : a -> a Seq.t -> a Seq.t);
  keep (Seq.uncons : a Seq.t -> (a * a Seq.t) option);
  keep (Seq.is_empty : a Seq.t -> bool);
  keep (Seq.length : a Seq.t -> int);
  keep (Seq.init : int -> (int -> a) -> a Seq.t);
  keep (Seq.unfold : (a -> (b * a) option) -> a -> b Seq.t);
  keep (Seq.repeat : a -> a Seq.t);
  keep (Seq.iterate : (a -> a) -> a -> a Seq.t);
  keep (Seq.ints : int -> int Seq.t);
  keep (Seq.map : (a -> b) -> a Seq.t -> b Seq.t);
  keep (Seq.mapi : (int -> a -> b) -> a Seq.t -> b Seq.t);
  keep (Seq.filter : (a -> bool) -> a Seq.t -> a Seq.t);
  keep (Seq.filter_map : (a -> b option) -> a Seq.t -> b Seq.t);
  keep (Seq.flat_map : (a -> b Seq.t) -> a Seq.t -> b Seq.t);
  keep (Seq.concat_map : (a -> b Seq.t) -> a Seq.t -> b Seq.t);
  keep (Seq.append : a Seq.t -> a Seq.t -> a Seq.t);
  keep (Seq.take : int -> a Seq.t -> a Seq.t);
  keep (Seq.drop : int -> a Seq.t -> a Seq.t);
  keep (Seq.take_while : (a -> bool) -> a Seq.t -> a Seq.t);
  keep (Seq.drop_while : (a -> bool) -> a Seq.t -> a Seq.t);
  keep (Seq.zip : a Seq.t -> b Seq.t -> (a * b) Seq.t);
  keep (Seq.iter : (a -> unit) -> a Seq.t -> unit);
  keep (Seq.iteri : (int -> a -> unit) -> a Seq.t -> unit);
  keep (Seq.fold_left : (a -> b -> a) -> a -> b Seq.t -> a);
  keep (Seq.for_all : (a -> bool) -> a Seq.t -> bool);
  keep (Seq.exists : (a -> bool) -> a Seq.t -> bool);
  keep (Seq.find : (a -> bool) -> a Seq.t -> a option);
  keep (Seq.memoize : a Seq.t -> a Seq.t)

let () =
  keep (Lazy.force : a Lazy.t -> a);
  keep (Lazy.from_val : a -> a Lazy.t);
  keep (Lazy.from_fun : (unit -> a) -> a Lazy.t);
  keep (Lazy.is_val : a Lazy.t -> bool)

let () =
  keep (Int32.zero : int32);
  keep (Int32.one : int32);
  keep (Int32.minus_one : int32);
  keep (Int32.max_int : int32);
  keep (Int32.min_int : int32);
  keep (Int32.neg : int32 -> int32);
  keep (Int32.add : int32 -> int32 -> int32);
  keep (Int32.sub : int32 -> int32 -> int32);
  keep (Int32.mul : int32 -> int32 -> int32);
  keep (Int32.div : int32 -> int32 -> int32);
  keep (Int32.rem : int32 -> int32 -> int32);
  keep (Int32.succ : int32 -> int32);
  keep (Int32.pred : int32 -> int32);
  keep (Int32.abs : int32 -> int32);
  keep (Int32.logand : int32 -> int32 -> int32);
  keep (Int32.logor : int32 -> int32 -> int32);
  keep (Int32.logxor : int32 -> int32 -> int32);
  keep (Int32.lognot : int32 -> int32);
  keep (Int32.shift_left : int32 -> int -> int32);
  keep (Int32.shift_right : int32 -> int -> int32);
  keep (Int32.shift_right_logical : int32 -> int -> int32);
  keep (Int32.of_int : int -> int32);
  keep (Int32.to_int : int32 -> int);
  keep (Int32.of_float : float -> int32);
  keep (Int32.to_float : int32 -> float);
  keep (Int32.of_string : string -> int32);
  keep (Int32.to_string : int32 -> string);
  keep (Int32.equal : Int32.t -> Int32.t -> bool);
  keep (Int32.compare : Int32.t -> Int32.t -> int);
  keep (Int32.bits_of_float : float -> int32);
  keep (Int32.float_of_bits : int32 -> float)

let () =
  keep (Int64.zero : int64);
  keep (Int64.one : int64);
  keep (Int64.minus_one : int64);
  keep (Int64.max_int : int64);
  keep (Int64.min_int : int64);
  keep (Int64.neg : int64 -> int64);
  keep (Int64.add : int64 -> int64 -> int64);
  keep (Int64.sub : int64 -> int64 -> int64);
  keep (Int64.mul : int64 -> int64 -> int64);
  keep (Int64.div : int64 -> int64 -> int64);
  keep (Int64.rem : int64 -> int64 -> int64);
  keep (Int64.succ : int64 -> int64);
  keep (Int64.pred : int64 -> int64);
  keep (Int64.abs : int64 -> int64);
  keep (Int64.logand : int64 -> int64 -> int64);
  keep (Int64.logor : int64 -> int64 -> int64);
  keep (Int64.logxor : int64 -> int64 -> int64);
  keep (Int64.lognot : int64 -> int64);
  keep (Int64.shift_left : int64 -> int -> int64);
  keep (Int64.shift_right : int64 -> int -> int64);
  keep (Int64.shift_right_logical : int64 -> int -> int64);
  keep (Int64.of_int : int -> int64);
  keep (Int64.to_int : int64 -> int);
  keep (Int64.of_float : float -> int64);
  keep (Int64.to_float : int64 -> float);
  keep (Int64.of_string : string -> int64);
  keep (Int64.to_string : int64 -> string);
  keep (Int64.equal : Int64.t -> Int64.t -> bool);
  keep (Int64.compare : Int64.t -> Int64.t -> int);
  keep (Int64.of_int32 : int32 -> int64);
  keep (Int64.to_int32 : int64 -> int32);
  keep (Int64.bits_of_float : float -> int64);
  keep (Int64.float_of_bits : int64 -> float)

let () =
  keep (Scanf.scanf : (a, b, c, d) Scanf.scanner);
  keep (Scanf.sscanf : string -> (a, b, c, d) Scanf.scanner);
  keep (Scanf.bscanf : Scanf.Scanning.in_channel -> (a, b, c, d) Scanf.scanner)

let () = Printf.printf "%d values\n" !count
