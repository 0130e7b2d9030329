(* A Prolog engine: unification fails by exception, bindings are undone from a trail, and success is a continuation. *)

type term = Variable of term option ref | Compound of string * term list
type pattern = Slot of int | Shape of string * pattern list
type clause = { slots : int; head : pattern; body : pattern list }

exception Clash
exception Enough of int

let trail = Stack.create ()

let undo_to mark =
  while Stack.length trail > mark do
    Stack.pop trail := None
  done

let rec resolve = function Variable { contents = Some term } -> resolve term | term -> term

let rec unify a b =
  match (resolve a, resolve b) with
  | Variable x, Variable y when x == y -> ()
  | Variable cell, term | term, Variable cell ->
      cell := Some term;
      Stack.push cell trail
  | Compound (f, xs), Compound (g, ys) -> if f <> g then raise Clash else List.iter2 unify xs ys

let rec instantiate slots = function
  | Slot index -> slots.(index)
  | Shape (name, parts) -> Compound (name, List.map (instantiate slots) parts)

let fresh count = Array.init count (fun _ -> Variable (ref None))

let rec solve program goals succeed =
  match goals with
  | [] -> succeed ()
  | goal :: rest ->
      let attempt clause =
        let mark = Stack.length trail and slots = fresh clause.slots in
        (match unify goal (instantiate slots clause.head) with
        | () -> solve program (List.map (instantiate slots) clause.body) (fun () -> solve program rest succeed)
        | exception Clash -> ());
        undo_to mark
      in
      let name = match resolve goal with Compound (name, _) -> name | Variable _ -> invalid_arg "solve" in
      List.iter attempt (try List.assoc name program with Not_found -> [])

let nil = Shape ("nil", [])
let cons head tail = Shape ("cons", [ head; tail ])
let rec peano n = if n = 0 then Shape ("zero", []) else Shape ("next", [ peano (n - 1) ])

let program =
  let a, b, c, d, e = (Slot 0, Slot 1, Slot 2, Slot 3, Slot 4) in
  let rule name slots head body = { slots; head = Shape (name, head); body } in
  let call name arguments = Shape (name, arguments) and next n = Shape ("next", [ n ]) in
  [ ("pick", [ rule "pick" 2 [ a; cons a b; b ] []; rule "pick" 4 [ a; cons b c; cons b d ] [ call "pick" [ a; c; d ] ] ]);
    ("shuffle",
     [ rule "shuffle" 0 [ nil; nil ] [];
       rule "shuffle" 4 [ a; cons b c ] [ call "pick" [ b; a; d ]; call "shuffle" [ d; c ] ] ]);
    ("less", [ rule "less" 1 [ peano 0; next a ] []; rule "less" 2 [ next a; next b ] [ call "less" [ a; b ] ] ]);
    ("zigzag",
     [ rule "zigzag" 1 [ cons a nil ] [];
       rule "zigzag" 4 [ cons a (cons b (cons c d)) ]
         [ call "less" [ a; b ]; call "less" [ c; b ]; call "zigzag" [ cons c d ] ] ]);
    ("answer", [ rule "answer" 5 [ a; e ] [ call "shuffle" [ a; e ]; call "zigzag" [ e ] ] ]) ]

(* Counts the alternating permutations of [size] numbers, up to [limit]. *)
let count size limit =
  let numbers = List.fold_right cons (List.init size peano) nil and found = ref 0 in
  let succeed () = incr found; if !found = limit then raise (Enough limit) in
  try
    solve program [ instantiate (fresh 1) (Shape ("answer", [ numbers; Slot 0 ])) ] succeed;
    !found
  with Enough found -> undo_to 0; found

let () = List.iter (fun size -> Printf.printf "%d: %d\n" size (count size 2000)) [ 3; 5; 7; 9 ]
