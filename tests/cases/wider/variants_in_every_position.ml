(* Polymorphic variants under polymorphism, recursion, coercion, functors and the generic operations. *)
let same_payloads (`A x) (`A y) = x = y
let either a b = match a with `L x -> x = b | `R (y, _) -> y > b
let only_right (v : [ `R of float * int ]) = either v 0.5
let rec length = function `Nil -> 0 | `Cons (_, l) -> 1 + length l
let rec mem x = function `Nil -> false | `Cons (y, l) -> x = y || mem x l
let rec map f : _ -> [> ] = function `Nil -> `Nil | `Cons (x, l) -> `Cons (f x, map f l)
let rec has_twins = function `Cons (x, (`Cons (y, _) as l)) -> x = y || has_twins l | _ -> false
let l = `Cons (1., `Cons (0., `Cons (-0., `Nil)))
let () =
  Printf.printf "%b %b %b %d %b %b %d\n" (same_payloads (`A "x") (`A (String.make 1 'x'))) (either (`L 0.) (-0.)) (only_right (`R (-1., 0)))
    (length l) (mem "1." (map string_of_float l)) (has_twins l) (Hashtbl.hash (map (fun x -> [ x ]) l))

type 'a base = [ `Num of float | `Add of 'a * 'a ]
type 'a more = [ 'a base | `Neg of 'a | `Zero ]
type small = small base
type large = large more
let base eval : _ base -> float = function `Num x -> x | `Add (a, b) -> eval a +. eval b
let rec eval : large -> float = function #base as e -> base eval e | `Neg e -> -.eval e | `Zero -> 0.
let s : small = `Add (`Num 1., `Num 2.)
let () = Printf.printf "%g %b %d\n" (eval (`Neg (s :> large))) ((s : small :> large) = `Add (`Num 1., `Num 2.)) (compare (s :> large) `Zero)

module Tags = Set.Make (struct type t = [ `a | `Bb | `c of int | `D of string | `Zebra_crossing ] let compare = compare end)
let name = function `a -> "a" | `Bb -> "Bb" | `c n -> string_of_int n | `D s -> s | `Zebra_crossing -> "z"
exception Tagged of [ `Why | `Code of int ] * int
let () =
  Tags.iter (fun t -> Printf.printf "%s:%d " (name t) (Hashtbl.hash t)) (Tags.of_list [ `c 2; `Zebra_crossing; `D "d"; `a; `c 1; `Bb ]);
  Printf.printf "%b %b %s\n" (`a == Sys.opaque_identity `a) (max `a `Bb = `Bb) (Printexc.to_string (Tagged (`Why, 1)));
  let rec ring = `Next ring in
  let table = Hashtbl.create 4 in
  List.iter (fun k -> Hashtbl.replace table k ()) [ `X; `Y 1.; `Z ("a", `X); `Y 1.; `W [| 2. |] ];
  Hashtbl.iter (fun k () -> print_string (match k with `X -> "x" | `Y _ -> "y" | `Z _ -> "z" | _ -> "w")) table;
  Printf.printf " %d\n" (Hashtbl.hash ring)

let ( let* ) = Result.bind
let parse s = match int_of_string_opt s with Some n -> Ok n | None -> Error (`Bad s)
let positive n = if n > 0 then Ok n else Error `Negative
let both s = let* n = parse s in positive n
type 'a kind = Flag : [ `Flag ] kind | Number : [> `Number ] kind
type handler = { run : 'r. ([> `Stop ] as 'r) -> bool }
let stop = { run = (fun v -> v = `Stop || v > `Stop) }
let describe : type a. a kind -> string = function Flag -> "flag" | Number -> "number"
let () =
  Printf.printf "%b %b %b %s\n" (both "x" = Error (`Bad "x")) (both "0" < Error (`Bad "")) (stop.run (`Other 1.)) (describe Number);
  List.iter (fun v -> print_string (match v with `A, (`X | `Y) -> "1" | `B n, `X when n > 0 -> "2" | (`A | `B _), _ -> "3"))
    [ (`A, `Y); (`B 1, `X); (`B 0, `X); (`A, `Z) ];
  print_newline ()
let[@tail_mod_cons] rec upto n = if n = 0 then `Nil else `Next (upto (n - 1))
let rec count n = function `Nil -> n | `Next l -> count (n + 1) l
let () = Printf.printf "%d\n" (count 0 (upto 100000))
