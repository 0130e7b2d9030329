(* Descriptors reach comparisons through captures, aliases, local modules and values that are not functions. *)
let show l = print_endline (String.concat " " (List.map string_of_bool l))

let outer x y =
  let rec inner n = if n = 0 then [ x ] < [ y ] else again (n - 1)
  and again n = (fun () -> inner n) () in
  let both z = (z, x) = (z, y) in
  [ inner 3; both "a"; both 1.5; List.exists both [ Some 1 ] ]

let rec even a b n = if n = 0 then a = b else odd b a (n - 1)
and odd a b n = if n = 0 then a < b else even b a (n - 1)
and unrelated () = try even (raise Exit) (raise Exit) 2 with Exit -> true

let member = List.mem
let same, less = (( = ), ( < ))
let helper_inside = let equal a b = a = b in fun x -> equal (Some x) (Some x)

type 'a order = { eq : 'a -> 'a -> bool; label : string }

let natural = { eq = ( = ); label = (print_string "once "; "natural") }
let rec cyclic = { eq = (fun a b -> a = b || (cyclic.label = "" && cyclic.eq b a)); label = "cyclic" }
let in_module = let module M = struct let differ = ( <> ) end in fun a b -> not (M.differ a b)

let distinct (type a) (items : a list) =
  let module S = Set.Make (struct type t = a let compare = compare end) in
  S.cardinal (S.of_list items) = List.length items

let boxed (type a) (x : a) (y : a) =
  let module M = struct type box = Empty | Box of a * box end in
  M.Box (x, M.Empty) < M.Box (y, M.Empty)

let carried (type a) (x : a) (y : a) =
  let exception Carry of a in
  Carry x = Carry y

module Keyed (K : sig type 'a t val make : 'a -> 'a t end) = struct
  let equal a b = K.make a = K.make b
end

module Listed = Keyed (struct type 'a t = 'a list let make x = [ x ] end)
module Ignored = Keyed (struct type 'a t = int let make _ = 0 end)

type poly = { mutable test : 'a. 'a -> 'a -> bool; nothing : 'a. 'a list }

let () =
  show (outer "a" "b" @ outer (-1.) (-2.) @ outer (1, "x") (1, "x"));
  show [ even "a" "a" 4; even "a" "b" 3; odd (-1.) (-2.) 2; unrelated () ];
  show [ member "b" [ "a"; String.make 1 'b' ]; member 0. [ -0. ]; same [ "x" ] [ String.make 1 'x' ]; less (-2.) (-1.) ];
  show [ helper_inside nan; helper_inside "s"; natural.eq 0. (-0.); natural.eq "a" "b"; cyclic.eq nan nan; cyclic.eq 0. (-0.) ];
  show [ in_module 0. (-0.); in_module "a" "b"; distinct [ "a"; String.make 1 'a' ]; distinct [ 1.; 2. ] ];
  show [ boxed (-2.) (-1.); boxed "b" "a"; carried 0. (-0.); carried [ 1 ] [ 2 ] ];
  show [ Listed.equal 0. (-0.); Listed.equal "a" "b"; Ignored.equal succ pred ];
  let p = { test = ( = ); nothing = [] } in
  let before = p.test in
  p.test <- (fun a b -> a < b);
  show [ before 0. (-0.); before "a" "b"; p.test "a" "b"; p.test (-1.) (-2.); p.nothing = [ 1 ]; { p with nothing = [] }.test 1 2 ];
  let local n =
    let pick = if n > 0 then max else min in
    (pick "a" "b", pick (-1.) (-2.))
  in
  show [ local 1 = ("b", -1.); local 0 = ("a", -2.) ]

(* What a pattern read, and what a suspension did, is not done again for each type. *)
let cell = ref (Some 1)
let seen = match cell with { contents = Some n } -> (n, ( < )) | { contents = None } -> (0, ( > ))
let suspended = lazy (print_string "forced "; if cell.contents = None then ( < ) else ( > ))

let () =
  cell := None;
  show [ fst seen = 1; snd seen "a" "b"; Lazy.force suspended "a" "b" ];
  cell := Some 2;
  show [ Lazy.force suspended (-2.) (-1.); List.sort compare [ [ "b" ]; [ "a" ] ] = [ [ "a" ]; [ "b" ] ] ]
