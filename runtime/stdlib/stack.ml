(* Last in, first out: a list and its length. *)

type 'a t = { mutable items : 'a list; mutable size : int }

exception Empty

let create () = { items = []; size = 0 }
let clear stack = stack.items <- []; stack.size <- 0
let copy stack = { items = stack.items; size = stack.size }
let length stack = stack.size
let is_empty stack = stack.size = 0
let push x stack = stack.items <- x :: stack.items; stack.size <- stack.size + 1
let top stack = match stack.items with [] -> raise Empty | x :: _ -> x
let top_opt stack = match stack.items with [] -> None | x :: _ -> Some x

let pop stack =
  match stack.items with
  | [] -> raise Empty
  | x :: rest ->
      stack.items <- rest;
      stack.size <- stack.size - 1;
      x

let pop_opt stack = if is_empty stack then None else Some (pop stack)
let drop stack = ignore (pop stack)
let iter f stack = List.iter f stack.items
let fold f initial stack = List.fold_left f initial stack.items
let to_seq stack = List.to_seq stack.items
let add_seq stack items = Seq.iter (fun x -> push x stack) items

let of_seq items =
  let stack = create () in
  add_seq stack items;
  stack
