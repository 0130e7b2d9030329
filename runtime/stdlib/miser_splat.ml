(* What `f collection...` runs, unless inference knows that it has a tuple: the tuple of the items. *)

(* The first argument is an array or a list, and the second is the empty tuple. *)
external of_sequence : dyn -> dyn -> dyn = "miser_dyn_items"

method items (tuple : Generic.tuple) = tuple
method items (array : 'a array) = of_sequence (dyn array) (dyn ())
method items (list : 'a list) = of_sequence (dyn list) (dyn ())

method items collection =
  let mutable found = [] in
  let mutable step = Generic.iterate collection in
  while not (step :? unit) do
    let item, state = step :?> (dyn * dyn) in
    found <- item :: found;
    step <- Generic.iterate collection state
  done;
  of_sequence (dyn (List.rev found)) (dyn ())

let splat (collection : dyn) = items collection
