(* First in, first out: a linked list with a pointer to each end. `compare` sees the order of the fields. *)

type 'a cell = Nil | Cons of { item : 'a; mutable next : 'a cell }
type 'a t = { mutable size : int; mutable first : 'a cell; mutable last : 'a cell }

exception Empty

let create () = { first = Nil; last = Nil; size = 0 }
let clear queue = queue.first <- Nil; queue.last <- Nil; queue.size <- 0
let length queue = queue.size
let is_empty queue = queue.size = 0

let link queue first last count =
  (match queue.last with Nil -> queue.first <- first | Cons cell -> cell.next <- first);
  queue.last <- last;
  queue.size <- queue.size + count

let add item queue =
  let cell = Cons { item; next = Nil } in
  link queue cell cell 1

let transfer source target =
  if source.size > 0 then begin
    link target source.first source.last source.size;
    clear source
  end

(* The collector is conservative: one stale pointer to a cell that was taken would keep every later one. So `take`
   cuts the link, unless a traversal may still follow it. A sequence, or one that raised, is counted for ever. *)
let traversals = ref 0

let take queue =
  match queue.first with
  | Nil -> raise Empty
  | Cons cell ->
      queue.first <- cell.next;
      if cell.next == Nil then queue.last <- Nil;
      queue.size <- queue.size - 1;
      if !traversals = 0 then cell.next <- Nil;
      cell.item

let peek queue = match queue.first with Nil -> raise Empty | Cons cell -> cell.item
let peek_opt queue = if is_empty queue then None else Some (peek queue)
let take_opt queue = if is_empty queue then None else Some (take queue)
let push item queue = add item queue
let pop queue = take queue
let top queue = peek queue
let drop queue = ignore (take queue)

let rec fold_cells f total = function Nil -> total | Cons { item; next } -> fold_cells f (f total item) next

let rec seq_of_cells cell () =
  match cell with Nil -> Seq.Nil | Cons { item; next } -> Seq.Cons (item, seq_of_cells next)

let fold f initial queue =
  incr traversals;
  let total = fold_cells f initial queue.first in
  decr traversals;
  total

let iter f queue = fold (fun () item -> f item) () queue
let to_seq queue = incr traversals; seq_of_cells queue.first
let add_seq queue items = Seq.iter (fun item -> add item queue) items

let of_seq items =
  let queue = create () in
  add_seq queue items;
  queue

let copy queue =
  let result = create () in
  iter (fun item -> add item result) queue;
  result
