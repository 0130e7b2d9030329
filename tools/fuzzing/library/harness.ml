(* What every driver of the library's fuzzer starts with. `driver SEED COUNT` runs that many sequences of calls and
   prints a digest of each one's log; `driver SEED COUNT log` prints the logs themselves.

   A `kind` says how to draw a value of a type, and how to show one in the log. For functions the two are duals: a
   drawn function is a callback, which shows its argument and draws its result, and a function is shown by calling
   it on a drawn argument. So to test `List.map` is just to show it. *)

type 'a kind = { draw : unit -> 'a; show : 'a -> unit; is_function : bool }

let kind draw show = { draw; show; is_function = false }
let drawn_by draw other = { other with draw }
let only_shown show = kind (fun () -> failwith "this kind cannot be drawn") show

(* ---- Chance: a xorshift generator, which is independent of the library ---- *)

let state = ref 1

let bits () =
  let x = !state lxor (!state lsl 13) in
  let x = x lxor (x lsr 7) in
  state := x lxor (x lsl 17);
  !state * 0x2545F4914F6CDD1D

let below bound = (bits () lsr 20) mod bound
let one_in odds = below odds = 0
let one_of choices = choices.(below (Array.length choices))
let size () = below (one_of [| 3; 6; 6; 12; 12; 40 |])
let rec several count draw = if count = 0 then [] else let x = draw () in x :: several (count - 1) draw

(* ---- The log ---- *)

let prints_log = Array.length Sys.argv > 3
let digest = ref 0
let absorb n = digest := ((!digest lxor n) * 0x100000001B3) + (!digest lsr 29)
let say_int n = if prints_log then print_string (" " ^ string_of_int n) else absorb n

let say text =
  if prints_log then print_string (" " ^ text)
  else for i = 0 to String.length text - 1 do absorb (Char.code (String.unsafe_get text i)) done

let say_failure failure = say "raises"; say (Printexc.to_string failure)
let attempt action = try action () with failure -> say_failure failure

(* ---- Calls and callbacks ---- *)

exception Interrupted
exception Out_of_fuel

let calls : (string * (unit -> unit)) array ref = ref [||]
let action name perform = calls := Array.append !calls [| (name, perform) |]
let call name value kind = action name (fun () -> kind.show value)

(* These are drawn afresh for each call. *)
let fuel = ref 0
let is_mischievous = ref false
let percent_true = ref 50
let is_answering = ref false (* Whether it is a callback that draws. *)

(* What a callback may do besides answering: raise, or make another call, which may change what is being traversed. *)
let meddle () =
  decr fuel;
  if !fuel < 0 then raise Out_of_fuel;
  if !is_mischievous then
    match below 24 with
    | 0 -> raise Interrupted
    | 1 | 2 | 3 ->
        let name, perform = one_of !calls in
        is_mischievous := false;
        say "{{"; say name; say ":"; attempt perform; say "}}";
        is_mischievous := true
    | _ -> ()

let ( @-> ) parameter result =
  let callback x =
    say "fun";
    parameter.show x;
    if result.is_function then result.draw ()
    else begin
      meddle ();
      is_answering := true;
      let answer = result.draw () in
      is_answering := false;
      answer
    end
  in
  let show f =
    let x = parameter.draw () in
    if not parameter.is_function then parameter.show x;
    let y = f x in
    if not result.is_function then say "=>";
    result.show y
  in
  { draw = (fun () -> callback); show; is_function = true }

(* ---- State ---- *)

let resets = ref []
let inspections = ref []
let before_each_sequence reset = resets := !resets @ [ reset ]
let after_each_call inspect = inspections := !inspections @ [ inspect ]

(* Three values that last through a sequence. They are drawn as arguments, replaced by results, and all shown after
   each call. `has_identity` says of which values `==` is promised. *)
let pool ?(has_identity = fun _ -> true) make show =
  let members = ref [||] in
  before_each_sequence (fun () -> members := Array.of_list (several 3 make));
  after_each_call (fun () -> Array.iter show !members);
  let draw () =
    let i = below 3 in
    if one_in 8 then !members.(i) <- make ();
    !members.(i)
  in
  let show_and_keep x =
    if has_identity x then Array.iteri (fun i member -> if member == x then (say "#"; say_int i)) !members;
    show x;
    if not (Array.memq x !members && has_identity x) then !members.(below 3) <- x
  in
  kind draw show_and_keep

(* For `=`, `compare` and `Hashtbl.hash`, which see through an abstract type. *)
let structural kind =
  call "compare" (fun a b -> (compare a b, a = b))
    (kind @-> kind @-> only_shown (fun (sign, is_equal) -> say_int sign; say (string_of_bool is_equal)));
  call "hash" (fun x -> (Hashtbl.hash x, Hashtbl.hash_param 200 250 x))
    (kind @-> only_shown (fun (shallow, deep) -> say_int shallow; say_int deep))

(* ---- Scalars ---- *)

let unit = kind ignore (fun () -> say "()")
let bool = kind (fun () -> below 100 < !percent_true) (fun b -> say (string_of_bool b))
let between low high = kind (fun () -> low + below (high - low + 1)) say_int

(* An index, a length or a callback's verdict. No length is both possible and huge. *)
let int =
  let draw () =
    if !is_answering then if bool.draw () then 0 else one_of [| -2; -1; 1; 1 |]
    else if one_in 12 then one_of [| -1; -1; -2; max_int; max_int - 1; min_int; min_int + 1 |]
    else size ()
  in
  kind draw say_int

let int64 =
  let draw () =
    let near = Int64.of_int (below 5 - 2) in
    match below 4 with
    | 0 -> near
    | 1 -> Int64.add (Int64.shift_left (one_of [| 1L; -1L |]) (one_of [| 7; 8; 15; 16; 30; 31; 32; 53; 62; 63 |])) near
    | _ ->
        let wide = Int64.add (Int64.shift_left (Int64.of_int (bits ())) 1) near in
        Int64.shift_right wide (below 64)
  in
  kind draw (fun n -> say (Int64.to_string n))

let any_int = kind (fun () -> Int64.to_int (int64.draw ())) say_int
let int32 = kind (fun () -> Int64.to_int32 (int64.draw ())) (fun n -> say (Int32.to_string n))
let nativeint = kind (fun () -> Int64.to_nativeint (int64.draw ())) (fun n -> int64.show (Int64.of_nativeint n))

let float =
  let draw () =
    match below 4 with
    | 0 -> one_of [| 0.; -0.; 1.; -1.; nan; infinity; neg_infinity; max_float; min_float; 5e-324; 0.49999999999999994 |]
    | 1 -> Int64.float_of_bits (Int64.shift_left (Int64.of_int (bits ())) 1)
    | 2 -> Int64.to_float (int64.draw ())
    | _ -> float_of_int (below 41 - 20) /. 4.
  in
  kind draw (fun x -> if prints_log then say (string_of_float x); int64.show (Int64.bits_of_float x))

let char =
  let draw () = if one_in 4 then Char.chr (below 256) else one_of [| 'a'; 'a'; 'b'; 'Z'; ' '; '\n'; '\\'; '"'; '\000' |] in
  kind draw (fun c -> say (Char.escaped c))

let text_of pieces = String.concat "" (several (size ()) (fun () -> one_of pieces))
let string = kind (fun () -> String.init (size ()) (fun _ -> char.draw ())) (fun s -> say "\""; say s; say "\"")

(* Mostly a number of some sort. *)
let numeral =
  let draw () =
    let prefix = one_of [| ""; ""; ""; "-"; "+"; " "; "0x"; "-0X"; "0b"; "0o"; "0u"; "_"; "." |] in
    let digits = if one_in 3 then one_of [| "1"; "10"; "7_7"; "fF"; "nan"; "inf"; "" |] else Int64.to_string (int64.draw ()) in
    prefix ^ digits ^ one_of [| ""; ""; ""; ""; "0"; "_"; "."; ".5"; "e3"; "E-400"; "p2"; "e"; " "; "\000"; "inity" |]
  in
  drawn_by draw string

let exn = kind (fun () -> one_of [| Exit; Not_found; Failure "x" |]) (fun e -> say (Printexc.to_string e))

(* ---- Items, which stand for every type variable ---- *)

(* Each has a twin, which only `==` can tell from it. One weighs nan, so `=` and `compare` disagree on it. *)
type item = { key : int; mutable weight : float }

let keys = 48
let items = Array.init (2 * keys) (fun i -> { key = i mod keys; weight = 0. })
let () = before_each_sequence (fun () -> Array.iter (fun x -> x.weight <- (if x.key = 3 then nan else 0.)) items)

let item =
  let draw () = let key = below (one_of [| 5; keys; keys |]) in items.(if one_in 3 then keys + key else key) in
  kind draw (fun x -> say_int (if x == items.(x.key) then x.key else 100 + x.key))

(* ---- Containers ---- *)

let list element =
  kind (fun () -> several (size ()) element.draw) (fun xs -> say "["; List.iter element.show xs; say "]")

let array element =
  kind (fun () -> Array.of_list ((list element).draw ())) (fun xs -> (list element).show (Array.to_list xs))

let option element =
  kind (fun () -> if bool.draw () then Some (element.draw ()) else None)
    (function None -> say "None" | Some x -> say "Some"; element.show x)

let tuple2 a b = kind (fun () -> let x = a.draw () in (x, b.draw ())) (fun (x, y) -> a.show x; say ","; b.show y)

let tuple3 a b c =
  let nested = tuple2 a (tuple2 b c) in
  kind (fun () -> let x, (y, z) = nested.draw () in (x, y, z)) (fun (x, y, z) -> nested.show (x, (y, z)))

let result ok error =
  kind (fun () -> if bool.draw () then Ok (ok.draw ()) else Error (error.draw ()))
    (function Ok x -> say "Ok"; ok.show x | Error e -> say "Error"; error.show e)

let either_t left right =
  kind (fun () -> if bool.draw () then Either.Left (left.draw ()) else Either.Right (right.draw ()))
    (function Either.Left x -> say "Left"; left.show x | Either.Right y -> say "Right"; right.show y)

(* A drawn sequence logs each demand. One is shown by a walk that meddles, and sometimes by a second. *)
let seq_t element =
  let rec of_list name xs () =
    say "demand"; say_int name; meddle ();
    match xs with [] -> Seq.Nil | x :: rest -> Seq.Cons (x, of_list (name + 1) rest)
  in
  let rec walk count xs =
    if count > 0 then match xs () with Seq.Nil -> () | Seq.Cons (x, rest) -> element.show x; meddle (); walk (count - 1) rest
  in
  let show xs = for _ = 0 to below 4 / 3 do say "<"; meddle (); walk 20 xs; say ">" done in
  { draw = (fun () -> let name = 100 * below 10 in of_list name ((list element).draw ())); show; is_function = true }

let seq_node element =
  kind (fun () -> (seq_t element).draw () ()) (fun node -> (seq_t element).show (fun () -> node))

(* ---- Sequences of calls ---- *)

let calls_in_a_sequence = 12

let run_call () =
  let name, perform = one_of !calls in
  fuel := 2000;
  is_mischievous := one_in 3;
  percent_true := one_of [| 5; 50; 50; 95 |];
  if prints_log then print_string "\ncall";
  say name; say ":";
  attempt perform;
  is_mischievous := false;
  say "|";
  List.iter attempt !inspections;
  if prints_log then flush stdout

let run_sequences () =
  let first = int_of_string Sys.argv.(1) in
  for seed = first to first + int_of_string Sys.argv.(2) - 1 do
    print_string ("\nseed " ^ string_of_int seed ^ ":");
    flush stdout;
    state := (seed * 0x1E3779B97F4A7C15) lor 1;
    digest := 0;
    percent_true := 50;
    List.iter (fun reset -> reset ()) !resets;
    for _ = 1 to calls_in_a_sequence do run_call () done;
    print_string (" " ^ string_of_int !digest)
  done;
  print_string "\nend\n"

