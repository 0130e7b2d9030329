(* What OCaml lacks. A generic call or a jump may be a statement. *)
method show (x : int) = print_int x

let generic () = show 1; for i = 1 to 2 do show i done
let jumps () = while true do [%break]; [%continue] done; [%return ()]; ()
let unused () = let mutable count = 0 in () (* 26 *)
let lent () = let mutable count = 0 in let r = &mut count in r := 1
let whole_phrase () = let[@warning "-5"] _ = ( + ) 1 in (1 [@warning "-10"]); ()
