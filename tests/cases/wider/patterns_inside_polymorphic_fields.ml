type t = { mutable tests : 'a. ('a -> 'a -> bool) option * int }

exception Carried of t

let both test_floats test_lists = Printf.sprintf "%b %b" (test_floats 0. (-0.)) (test_lists [ "a" ^ "b" ] [ "ab" ])
let equal = { tests = (Some ( = ), 0) }
let less = { tests = (Some ( < ), 1) }
let none = { tests = (None, 2) }

let cases = function
  | { tests = None, n } -> string_of_int n
  | { tests = Some test, 0 } when test [ 1 ] [ 1 ] -> both test test
  | { tests = (Some (test : float -> float -> bool), _) as whole } -> both test (if fst whole = None then ( = ) else ( <> ))

let either = function { tests = Some test, 0 }, _ | _, { tests = Some test, _ } -> both test test | _ -> "neither"
let parameter { tests = test, _ } = both (Option.get test) (Option.get test)
let { tests = global, _ } = equal
let handler t = try raise (Carried t) with Carried { tests = Some test, _ } -> both test test
let shared f = match f () with { tests } | exception Carried { tests } -> both (Option.get (fst tests)) (Option.get (fst tests))

let in_order () =
  match (print_string "first "; less), (print_string "second "; 1) with
  | { tests = Some test, _ }, _ -> less.tests <- (None, 0); both test test
  | _ -> "none"

let () =
  List.iter print_endline
    [ cases none; cases equal; either (equal, less); either (less, less); either (none, none); parameter equal;
      both (Option.get global) (Option.get global); handler equal; shared (fun () -> equal); shared (fun () -> raise (Carried less)) ];
  print_endline (in_order ())
