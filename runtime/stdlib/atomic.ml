(* Atomic references. There is one domain, so they are plain ones. *)

type 'a t = { mutable value : 'a }

let make value = { value }
let make_contended value = { value }
let get cell = cell.value
let set cell value = cell.value <- value
let exchange cell value = let old = cell.value in cell.value <- value; old
let compare_and_set cell seen value = cell.value == seen && (cell.value <- value; true)
let fetch_and_add cell n = exchange cell (cell.value + n)
let incr cell = cell.value <- cell.value + 1
let decr cell = cell.value <- cell.value - 1
