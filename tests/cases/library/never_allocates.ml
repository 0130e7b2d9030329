(* The parts of the library that allocate nothing at any level, even when they fail. *)
let[@zero_alloc strict] arrays a = Array.fill a 0 1 0; Array.blit a 0 a 1 1; Array.length a

let[@zero_alloc strict] bytes b =
  Bytes.fill b 0 1 'a';
  Bytes.blit b 0 b 1 1;
  String.blit "a" 0 b 0 1;
  Bytes.get b 0

let[@zero_alloc strict] lengths list queue stack table buffer =
  List.length list + Queue.length queue + Stack.length stack + Hashtbl.length table + Buffer.length buffer

let[@zero_alloc strict] random () = Random.int 5 + Random.bits () + Bool.to_int (Random.bool ())
let[@zero_alloc strict] clocks () = Random.float 2. +. Sys.time () +. Gc.minor_words ()
let[@zero_alloc strict] int32 x = Int32.(rem (shift_right_logical (add x (abs x)) 2) (neg x))
let[@zero_alloc strict] int64 x = Int64.(to_int (div (succ x) (abs x)))
let[@zero_alloc strict] floats x = Float.(min (max x pi) (round x)) +. Float.rem x 2. +. ldexp x 2
let[@zero_alloc strict] options (x : int option) = Option.get x + Hashtbl.hash x
let[@zero_alloc] printing text = print_string text; print_char 'a'; print_int 1; prerr_endline text
