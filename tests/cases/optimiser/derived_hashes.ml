(* A hash that is made for its type is the one that the runtime's walk gives, and allocates nothing. *)
type point = { x : float; y : float }
type 'a cell = { mutable held : 'a }
type person = { name : string; age : int; height : float; id : int64; code : int32 }
type shape = Dot | Blank | Circle of float | Label of string * int option | Box of { w : float; h : float }
type tree = Leaf | Node of tree * int * tree
type wide = { a : float; b : float; c : float; d : float; e : float; f : float; g : float; h : float;
              i : float; j : float; k : float; l : float }

let show derived value =
  let walked = Hashtbl.hash_param 10 100 value in
  if derived = walked then Printf.printf "%d\n" derived else Printf.printf "%d, but the walk gives %d\n" derived walked

let check values = List.iter (fun value -> show (Hashtbl.hash value) value) (Sys.opaque_identity values)

let[@zero_alloc] of_parts (n : int) (text : string) = Hashtbl.hash (n, text)
(* measured: of_parts nor=0 *)

let () =
  check [ (0, 0); (1, -1); (max_int, min_int); (1 lsl 31, -(1 lsl 32)) ];
  check [ ('a', true, ()) ];
  check (List.init 20 (fun n -> (String.init n (fun i -> Char.chr (255 - (7 * i))), n)));
  check [ (0., -0.); (nan, -.nan); (infinity, 1e-320) ];
  check [ { x = 1.5; y = -0. } ];
  check [ { held = 2.5 } ];
  check [ { held = Some { x = 1.; y = 2. } }; { held = None } ];
  check [ { name = "Ada"; age = 36; height = 1.65; id = -0x123456789abL; code = -5l } ];
  check [ Dot; Blank; Circle 2.; Label ("", None); Label ("four", Some 4); Box { w = 1.; h = 2. } ];
  check [ (Some 1, Some "a", 3); (None, Some "b", 4); (Some 2, None, 5) ];
  check [ ((1, 2), (3, (4, 5)), 6) ];
  check [ (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) ];
  check (List.init 13 (fun n -> List.init n (fun i -> i * i)));
  check [ (1, { a = 1.; b = 2.; c = 3.; d = 4.; e = 5.; f = 6.; g = 7.; h = 8.; i = 9.; j = 10.; k = 11.; l = 12. }, 2) ];
  check [ Leaf; Node (Node (Leaf, 1, Leaf), 2, Leaf) ];
  check [ ([| 1; 2 |], 3) ];
  check [ 7L ];
  check [ 7l ];
  let bytes = Bytes.make 9 'a' in
  let before = Hashtbl.hash (bytes, 1) in
  Bytes.set bytes 8 'b';
  Printf.printf "%d %d\n" before (Hashtbl.hash (bytes, 1));
  show (of_parts 3 "three") (3, "three")
