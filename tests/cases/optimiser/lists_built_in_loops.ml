(* Recursions that end in a cell. Some may become loops, and some would show it. *)
type 'a chain = End | Link of 'a chain * 'a
type tree = Leaf | Fork of tree * tree

let seen = ref 0
let rec range a b = if a > b then [] else a :: range (a + 1) b
let rec keep p = function [] -> [] | x :: r -> if p x then x :: keep p r else keep p r
let rec twice = function [] -> [] | x :: r -> (x, 0.5) :: (-x, float x) :: twice r
let rec insert x = function y :: r when y < x -> y :: insert x r | l -> x :: l
let rec ends_in_a_call n = if n = 0 then List.rev (range 1 3) else n :: ends_in_a_call (n - 1)
let rec chain n = if n = 0 then End else Link (chain (n - 1), n)
let rec depth = function End -> 0 | Link (r, n) -> n + depth r
let rec reads n = if n = 0 then [] else (incr seen; !seen :: reads (n - 1))
let rec copies a n = if n = 0 then [] else (a.(0) <- n; Array.copy a :: copies a (n - 1))
let rec divides n = if n < 0 then raise Exit else (100 / n) :: divides (n - 1)
let rec shared n = if n = 0 then Leaf else let t = shared (n - 1) in Fork (t, t)
let rec shared_deeper n = if n = 0 then Leaf else let t = shared_deeper (n - 1) in Fork (Fork (Leaf, t), t)
let rec forks = function Leaf -> 0 | Fork (a, b) -> 1 + forks a + forks b
let rec endless n = n :: endless (n + 1)
let[@zero_alloc] checked n = if n < 0 then failwith (string_of_int (List.length (range n 0))) else n
let show l = print_endline (String.concat " " (List.map string_of_int l))

let () =
  let n = Sys.opaque_identity 4 in
  show (keep (fun x -> print_int x; x <> 2) (range 1 n));
  show (List.map (fun (a, b) -> a + truncate b) (twice (range 1 n)));
  show (List.fold_right insert [ 3; 1; n; 2 ] []);
  show (ends_in_a_call n);
  show [ depth (chain n); List.length (range 1 1_000_000) ];
  show [ forks (shared n); forks (shared_deeper n) ];
  show (reads n);
  show (List.map (fun a -> a.(0)) (copies [| 0 |] n));
  (try show (divides n) with Exit -> print_endline "Exit");
  try show (endless n) with Stack_overflow -> print_endline "Stack_overflow"
