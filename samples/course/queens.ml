(* The seven queens, with the board as a list. *)
let rec is_safe column distance = function
  | [] -> true
  | other :: rest -> other <> column && abs (other - column) <> distance && is_safe column (distance + 1) rest

let rec solutions size row board =
  if row = size then 1
  else begin
    let count = ref 0 in
    for column = 1 to size do
      if is_safe column 1 board then count := !count + solutions size (row + 1) (column :: board)
    done;
    !count
  end

let () = print_int (solutions 7 0 []); print_newline ()
