(* No value lies where the patterns of a polymorphic field disagree on its type. *)
type items = { items : 'a. 'a list }
type nothing = { it : 'a. 'a }
type _ ty = Int : int ty | Bool : bool ty
type point = { x : int; y : int }

let sort = function { items = [] } -> "empty" | { items = 5 :: _ } -> "int" | { items = true :: _ | false :: _ } -> "bool"

let every = function
  | { it = 2., "" } -> 0 | { it = None } -> 1 | { it = 3 } -> 2 | { it = [| _ |] } -> 3 | { it = lazy 1 } -> 4
  | { it = { x = 1; y = _ } } -> 5 | { it = `A 1 } -> 6 | { it = "s" } -> 7 | { it = 'a' .. 'c' } -> 8 | { it = 1. } -> 9
  | { it = _, _, 1 } -> 10 | { it = Not_found } -> 11 | { it = [ 1 ] } -> 12 | { it = Some (Ok 1) } -> 13 | { it = Int } -> 14

let variants = function { it = Either.Left (1, 2) } -> 0 | { it = None } -> 1 | { it = [ _ ] } -> 2 | { it = false } -> 3
let constants = function { it = "a" } -> 0 | { it = 0 } -> 1 | { it = 0. } -> 2 | { it = 1L } -> 3
let tags = function { it = `A } -> 0 | { it = Exit } -> 1 | { it = `B (_, _) } -> 2 | { it = [||] } -> 3

let () =
  print_endline (sort { items = [] });
  List.iter (fun f -> try print_int (f { it = raise Exit }) with Exit -> print_string ".") [ every; variants; constants; tags ]
