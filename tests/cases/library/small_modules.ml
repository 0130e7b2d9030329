(* Dynarray, Complex, Digest, Float.Array, MoreLabels and the corners of Str. *)
let attempt f = try f () with Invalid_argument message | Failure message -> print_endline message

let () =
  let words = Dynarray.create () and squares = Dynarray.init 3 (fun i -> float (i * i)) in
  Dynarray.ensure_capacity words 3;
  for i = 1 to 1000 do Dynarray.add_last words (string_of_int i) done;
  Dynarray.truncate words 998;
  Gc.full_major ();
  let last = Dynarray.pop_last words in
  Printf.printf "%s %s %d %d\n" last (Dynarray.get words 500) (Dynarray.length words) (Dynarray.capacity words);
  Dynarray.append_array squares [| 0.5 |];
  Printf.printf "%g %b\n" (Dynarray.fold_left ( +. ) 0. squares) (Dynarray.of_seq (List.to_seq [ "a" ]) = Dynarray.of_seq (List.to_seq [ "a" ]));
  attempt (fun () -> ignore (Dynarray.get squares 4));
  attempt (fun () -> Dynarray.iter (Dynarray.add_last squares) squares);
  (try Dynarray.iter (fun _ -> Dynarray.reset words) words with Invalid_argument _ -> print_endline "shrunk")

let () =
  let z = Complex.(div (sqrt { re = -4.; im = 1e-3 }) (pow i { re = 0.5; im = 1. })) in
  Printf.printf "%.9f %.9f\n" z.re z.im;
  let text = String.init 300 (fun i -> Char.chr (i * 7 mod 256)) in
  Digest.(List.iter print_endline [ to_hex (substring text 1 200); BLAKE128.(to_hex (string "")); BLAKE256.(to_hex (string text)) ]);
  let a : floatarray = Float.Array.init 4 (fun i -> float (3 - i)) in
  Float.ArrayLabels.sort a ~cmp:compare;
  Float.Array.iter (Printf.printf "%g ") (Float.Array.map2 ( *. ) a a);
  attempt (fun () -> ignore (Float.Array.sub a 3 2))

module Plain = Map.Make (String)
module Labelled = MoreLabels.Map.Make (String)
module Numbers = MoreLabels.Set.Make (Int)
module Table = MoreLabels.Hashtbl.Make (String)

let () =
  let open MoreLabels in
  let ages = Labelled.(Plain.singleton "a" 1 |> add ~data:2 ~key:"b" |> update ~key:"a" ~f:(Option.map succ)) in
  let table = Table.create 1 and plain = Stdlib.Hashtbl.create 1 in
  Labelled.iter ages ~f:(fun ~key ~data -> Table.replace table ~key ~data; Hashtbl.add plain ~key:data ~data:key);
  print_int (Table.fold table ~init:0 ~f:(fun ~key:_ ~data total -> total + data));
  print_string (String.concat "" (Hashtbl.find_all plain 2));
  Numbers.(iter ~f:print_int (filter (of_list [ 3; 1; 2 ]) ~f:(fun n -> n > 1)));
  print_newline ()

let () =
  print_endline (String.concat "|" (Str.bounded_split_delim (Str.regexp ",\\|$") ",a,,b\nc," 5));
  Printf.printf "%b\n" (Str.string_partial_match (Str.regexp "\\(ab*\\)+c") "abba" 0);
  Printf.printf "%b\n" (Str.string_match (Str.regexp "\\(a\\|b*\\)*c") (String.make 20_000 'a' ^ "c") 0);
  print_endline (Str.replace_first (Str.regexp_string_case_fold "A.") "[\\0\\\\]" "aba.a.");
  attempt (fun () -> ignore (Str.regexp "[a"));
  attempt (fun () -> ignore (Str.global_replace (Str.regexp "\\(a\\)\\|b") "\\1" "b"))
