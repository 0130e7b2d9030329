(* `twice` mentions only `step`, but to call it, it needs what `step` captures. So does the anonymous function. *)
let walk stride starts =
  let step x = x + stride in
  let twice x = step (step x) in
  List.map (fun start -> twice start * 2) starts

let () = List.iter (fun n -> print_int n; print_char ' ') (walk 3 [ 1; 2 ]); print_newline ()
