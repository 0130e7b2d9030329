(* Regular expressions by Brzozowski's derivatives. Deriving builds many terms, so it is done once, into the table
   of an automaton. Running that table is proved not to allocate. *)

type regex =
  | Nothing
  | Empty
  | Range of char * char
  | Then of regex * regex
  | Either of regex list  (* Sorted, with no repeats: that keeps the number of derivatives finite. *)
  | Star of regex

let ( ++ ) a b = match (a, b) with Nothing, _ | _, Nothing -> Nothing | Empty, r | r, Empty -> r | _ -> Then (a, b)

let either choices =
  let flatten = function Either inner -> inner | Nothing -> [] | r -> [ r ] in
  match List.sort_uniq compare (List.concat_map flatten choices) with [] -> Nothing | [ r ] -> r | rs -> Either rs

let rec accepts_empty = function
  | Nothing | Range _ -> false
  | Empty | Star _ -> true
  | Then (a, b) -> accepts_empty a && accepts_empty b
  | Either choices -> List.exists accepts_empty choices

(* What the rest of a string must match, if its first character is [c]. *)
let rec derive c = function
  | Nothing | Empty -> Nothing
  | Range (low, high) -> if low <= c && c <= high then Empty else Nothing
  | Then (a, b) -> either [ derive c a ++ b; (if accepts_empty a then derive c b else Nothing) ]
  | Either choices -> either (List.map (derive c) choices)
  | Star r as star -> derive c r ++ star

type state = { is_final : bool; mutable moves : state array }

let compile regex =
  let states = Hashtbl.create 16 in
  let rec state_for regex =
    match Hashtbl.find_opt states regex with
    | Some state -> state
    | None ->
        let state = { is_final = accepts_empty regex; moves = [||] } in
        Hashtbl.add states regex state;
        state.moves <- Array.init 256 (fun code -> state_for (derive (Char.chr code) regex));
        state
  in
  let start = state_for regex in
  (start, Hashtbl.length states)

let[@zero_alloc strict] matches start text =
  (String.fold_left (fun state c -> state.moves.(Char.code c)) start text).is_final

let () =
  let one_of chars = either (List.map (fun c -> Range (c, c)) chars) and optional r = either [ Empty; r ] in
  let digits = Range ('0', '9') ++ Star (Range ('0', '9')) and sign = optional (one_of [ '+'; '-' ]) in
  let fraction = one_of [ '.' ] ++ digits and exponent = one_of [ 'e'; 'E' ] ++ sign ++ digits in
  let number, size = compile (sign ++ digits ++ optional fraction ++ optional exponent) in
  Printf.printf "the automaton for numbers has %d states\n" size;
  [ "42"; "-3.14"; "6.02e+23"; "1."; "e9"; "" ]
  |> List.iter (fun text -> Printf.printf "%-12S %s\n" text (if matches number text then "a number" else "not one"))
