(* Shortest paths over a weighted grid, with a leftist heap written as a functor and records as table keys. *)

module type ORDERED = sig
  type t
  val compare : t -> t -> int
end

module Heap (Item : ORDERED) : sig
  type t
  val empty : t
  val push : Item.t -> t -> t
  val pop : t -> (Item.t * t) option
end = struct
  type t = Leaf | Node of { rank : int; item : Item.t; left : t; right : t }

  let empty = Leaf
  let rank = function Leaf -> 0 | Node node -> node.rank

  let make item a b =
    if rank a >= rank b then Node { rank = rank b + 1; item; left = a; right = b }
    else Node { rank = rank a + 1; item; left = b; right = a }

  let rec merge a b =
    match (a, b) with
    | Leaf, heap | heap, Leaf -> heap
    | Node x, Node y ->
        if Item.compare x.item y.item <= 0 then make x.item x.left (merge x.right b)
        else make y.item y.left (merge a y.right)

  let push item heap = merge (make item Leaf Leaf) heap
  let pop = function Leaf -> None | Node node -> Some (node.item, merge node.left node.right)
end

type cell = { row : int; column : int }

module Frontier = Heap (struct
  type t = int * cell
  let compare = compare
end)

let size = 160
let toll ~seed { row; column } = 1 + (((row * 7919) lxor (column * 104729) lxor seed) mod 9)

let neighbours { row; column } =
  [ (0, 1); (1, 0); (0, -1); (-1, 0) ]
  |> List.map (fun (down, across) -> { row = row + down; column = column + across })
  |> List.filter (fun cell -> min cell.row cell.column >= 0 && max cell.row cell.column < size)

let distances ~cost start =
  let settled = Hashtbl.create 64 in
  let rec search frontier =
    match Frontier.pop frontier with
    | None -> settled
    | Some ((_, cell), rest) when Hashtbl.mem settled cell -> search rest
    | Some ((distance, cell), rest) ->
        Hashtbl.add settled cell distance;
        let offer heap next =
          if Hashtbl.mem settled next then heap else Frontier.push (distance + cost next, next) heap
        in
        search (List.fold_left offer rest (neighbours cell))
  in
  search (Frontier.push (0, start) Frontier.empty)

let () =
  for seed = 1 to 8 do
    let table = distances ~cost:(toll ~seed) { row = seed * 11; column = seed * 5 } in
    let farthest, cell = Hashtbl.fold (fun cell d best -> max best (d, cell)) table (0, { row = 0; column = 0 }) in
    Printf.printf "%d to (%d, %d)\n" farthest cell.row cell.column
  done
