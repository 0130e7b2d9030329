(* Too few arguments, too many, and a polymorphic comparison, which captures a type descriptor. *)
let scaled factor =
  let line slope x = factor * slope * x in
  let choose is_up = print_string "? "; if is_up then line 1 else line (-1) in
  let steep = line 10 in
  steep 2 + choose false 3

let count wanted items = List.length (List.filter (fun item -> item = wanted) items)
let () = print_int (scaled 5 + count "a" [ "a"; "b"; "a" ]); print_newline ()
