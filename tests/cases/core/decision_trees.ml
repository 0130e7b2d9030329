(* Matches whose tests are shared, cut into runs, or dispatched by table and by search. *)
type t = A | B | C of int | D of t * t | E of { mutable n : int; s : string }

let line items = print_endline (String.concat " " items)
let ints f l = line (List.map (fun x -> string_of_int (f x)) l)

(* A guard runs once, for the first alternative that fits. *)
let guarded pair =
  match pair with
  | (C x, _ | _, C x) when (Printf.printf "[%d]" x; x > 5) -> x
  | (A | B), (A | B) -> -1
  | D ((C x | D (C x, _)), (A | E _)), _ | _, D (_, C x) -> 100 + x
  | E { n; _ }, _ when n > 0 -> n
  | _ -> 0

let dense = function 0 -> 10 | 1 | 2 -> 11 | 3 -> 12 | 5 -> 13 | 6 -> 14 | -1 -> 15 | _ -> -1

let sparse = function
  | -4611686018427387904 -> 1 | -1000 -> 2 | 0 -> 3 | 7 | 8 | 9 -> 4 | 1000 -> 5 | 4611686018427387903 -> 6 | _ -> 0

let classify = function
  | '\000' -> 0 | 'a' .. 'z' | 'A' .. 'Z' | '_' -> 1 | '0' .. '9' -> 2 | '\128' .. '\255' -> 3 | _ -> 4

let word = function "" -> 0 | "a" -> 1 | "ab" | "b" -> 2 | "\255" -> 3 | "zebra" -> 4 | "a\000" -> 5 | _ -> 6
let real = function 0. -> 0 | 1.5 -> 1 | -2. -> 2 | 1e300 -> 3 | 4. | 5. -> 4 | _ -> 5
let wide = function 0L -> 0 | -1L -> 1 | 0x7fffffffffffffffL -> 2 | 3L -> 3 | 4L -> 4 | _ -> 5
let array = function [||] -> 0 | [| x |] -> x | [| 1; y |] | [| y; 2 |] -> y | [| _; _; z |] when z > 0 -> z | _ -> -1

(* A plain decision tree would double at each of these columns. *)
let pairs = function
  | Some 1, Some 1, _, _, _, _, _, _, _, _, _, _, _, _, _, _ -> 1
  | _, _, Some 1, Some 1, _, _, _, _, _, _, _, _, _, _, _, _ -> 2
  | _, _, _, _, Some 1, Some 1, _, _, _, _, _, _, _, _, _, _ -> 3
  | _, _, _, _, _, _, Some 1, Some 1, _, _, _, _, _, _, _, _ -> 4
  | _, _, _, _, _, _, _, _, Some 1, Some 1, _, _, _, _, _, _ -> 5
  | _, _, _, _, _, _, _, _, _, _, Some 1, Some 1, _, _, _, _ -> 6
  | _, _, _, _, _, _, _, _, _, _, _, _, Some 1, Some 1, _, _ -> 7
  | _, _, _, _, _, _, _, _, _, _, _, _, _, _, Some x, Some 1 -> 8 + x
  | _ -> 0

let whole a b = match (a, b) with (0, _) as p -> p | p when fst p > 5 -> (snd p, fst p) | _ -> (0, 0)

exception Stop of int
exception Halt = Stop

let either f = match f () with Some n | (exception Halt (4 as n)) -> n | _ -> 0 | exception Stop _ -> -1

let () =
  ints guarded [ (C 1, C 9); (C 7, A); (B, A); (D (D (C 4, A), A), B); (A, D (A, C 2)); (E { n = 3; s = "" }, C 0) ];
  ints dense (List.init 10 (fun i -> i - 2));
  ints sparse [ min_int; min_int + 1; -1000; 0; 6; 7; 9; 10; 1000; max_int - 1; max_int ];
  ints classify [ '\000'; '\001'; '/'; '0'; '9'; 'A'; '['; '_'; '`'; 'z'; '\127'; '\128'; '\255' ];
  ints word [ ""; "a"; "ab"; "b"; "\255"; "zebra"; "a\000"; "aa"; "zz" ];
  ints real [ -0.; 1.5; -2.; 1e300; 5.; nan; infinity; 3. ];
  ints wide [ 0L; -1L; Int64.max_int; Int64.min_int; 4L; 2L ];
  ints array [ [||]; [| 7 |]; [| 1; 8 |]; [| 9; 2 |]; [| 3; 3 |]; [| 0; 0; 4 |]; [| 0; 0; 0 |] ];
  let total = ref 0 in
  for bits = 0 to 65535 do
    let b i = if (bits lsr i) land 1 = 1 then Some 1 else if i mod 3 = 0 then None else Some 2 in
    let found = pairs (b 0, b 1, b 2, b 3, b 4, b 5, b 6, b 7, b 8, b 9, b 10, b 11, b 12, b 13, b 14, b 15) in
    total := ((!total * 31) + found) land 0xffffff
  done;
  ints Fun.id [ !total; snd (whole 0 4); fst (whole 6 2); fst (whole 1 1) ];
  ints either [ (fun () -> Some 3); (fun () -> raise (Stop 4)); (fun () -> raise (Halt 0)); (fun () -> None) ]
