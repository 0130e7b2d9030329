(* Generic functions on numbers, strings, tuples and collections. A program extends them for its own types:

     method Generic.add (a : dual) (b : dual) = ... *)

(* Above every tuple. The compiler knows it by name. *)
type tuple [@@abstract]

method tuple items... = items

(* ---- Arithmetic ---- *)

method add (a : int) (b : int) = a + b
method add (a : int) (b : float) = float_of_int a +. b
method add (a : float) (b : int) = a +. float_of_int b
method add (a : float) (b : float) = a +. b
method add (a : string) (b : string) = a ^ b

method sub (a : int) (b : int) = a - b
method sub (a : int) (b : float) = float_of_int a -. b
method sub (a : float) (b : int) = a -. float_of_int b
method sub (a : float) (b : float) = a -. b

method mul (a : int) (b : int) = a * b
method mul (a : int) (b : float) = float_of_int a *. b
method mul (a : float) (b : int) = a *. float_of_int b
method mul (a : float) (b : float) = a *. b

method div (a : int) (b : int) = float_of_int a /. float_of_int b
method div (a : int) (b : float) = float_of_int a /. b
method div (a : float) (b : int) = a /. float_of_int b
method div (a : float) (b : float) = a /. b

method neg (a : int) = -a
method neg (a : float) = -.a

(* ---- Comparison ----

   A large int rounds on its way to a float. So when the two floats are equal, the ints decide, unless the
   float is 2^62, which is above them all. *)

method less (a : int) (b : int) = a < b
method less (a : int) (b : float) =
  float_of_int a < b || (float_of_int a = b && (b = 0x1p62 || a < int_of_float b))
method less (a : float) (b : int) =
  a < float_of_int b || (a = float_of_int b && a <> 0x1p62 && int_of_float a < b)
method less (a : float) (b : float) = a < b
method less (a : string) (b : string) = a < b

method equal (a : int) (b : int) = a = b
method equal (a : int) (b : float) = float_of_int a = b && b <> 0x1p62 && a = int_of_float b
method equal (a : float) (b : int) = a = float_of_int b && a <> 0x1p62 && int_of_float a = b
method equal (a : float) (b : float) = a = b
method equal (a : string) (b : string) = a = b
method equal a b = a = b

(* ---- Text ---- *)

method show (n : int) = string_of_int n
method show (x : float) = string_of_float x
method show (b : bool) = string_of_bool b
method show (s : string) = s
method show (c : char) = String.make 1 c

open struct
  method listed (before : string) = before ^ ")"
  method listed (before : string) last = before ^ (show last :?> string) ^ ")"
  method listed (before : string) item next rest... = listed (before ^ (show item :?> string) ^ ", ") next rest...
end

method show (items : tuple) = listed "(" items...

let print x = print_endline (show x :?> string)

(* ---- Iteration: () at the end, else (item, state) ---- *)

method iterate (items : 'a array) = iterate items 0
method iterate (items : 'a array) (index : int) =
  if index < Array.length items then dyn (items.(index), index + 1) else dyn ()

method iterate (items : 'a list) = iterate items items
method iterate (_ : 'a list) (remaining : 'a list) =
  match remaining with
  | [] -> dyn ()
  | item :: rest -> dyn (item, rest)
