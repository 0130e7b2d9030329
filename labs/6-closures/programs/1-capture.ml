(* Functions that use the parameters of the function around them. *)
let adder n = fun x -> x + n
let between low high = let holds x = low <= x && x <= high in holds
let () = print_int (adder 1 2 + adder 10 20); print_endline (if between 1 5 3 then " in" else " out")
