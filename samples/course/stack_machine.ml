(* A bytecode interpreter: a switch inside a loop. *)
type op = Push of int | Load of int | Store of int | Add | Multiply | Remainder | Jump_if of int | Stop

let run code =
  let stack = Array.make 8 0 and variables = Array.make 2 0 in
  let rec step pc top =
    match code.(pc) with
    | Push n -> stack.(top + 1) <- n; step (pc + 1) (top + 1)
    | Load v -> stack.(top + 1) <- variables.(v); step (pc + 1) (top + 1)
    | Store v -> variables.(v) <- stack.(top); step (pc + 1) (top - 1)
    | Add -> stack.(top - 1) <- stack.(top - 1) + stack.(top); step (pc + 1) (top - 1)
    | Multiply -> stack.(top - 1) <- stack.(top - 1) * stack.(top); step (pc + 1) (top - 1)
    | Remainder -> stack.(top - 1) <- stack.(top - 1) mod stack.(top); step (pc + 1) (top - 1)
    | Jump_if target -> step (if stack.(top) <> 0 then target else pc + 1) (top - 1)
    | Stop -> variables.(1)
  in
  step 0 0

let factorial =
  [| Push 1000; Store 0; Push 1; Store 1; Load 1; Load 0; Multiply; Push 1_000_003; Remainder; Store 1;
     Load 0; Push (-1); Add; Store 0; Load 0; Jump_if 4; Stop |]

let () = print_int (run factorial); print_newline ()
