(* Solves a sudoku by always filling the cell with the fewest candidates. A set of digits is the bits of an int, and
   the search undoes its moves in place, so the whole recursion is proved not to allocate. *)

type board = { cells : int array; rows : int array; columns : int array; boxes : int array; mutable moves : int }

let box cell = (cell / 27 * 3) + (cell mod 9 / 3)
let all_digits = 0b11_1111_1110
let rec size set = if set = 0 then 0 else 1 + size (set land (set - 1))

let candidates board cell =
  all_digits land lnot (board.rows.(cell / 9) lor board.columns.(cell mod 9) lor board.boxes.(box cell))

(* Writes the digit into an empty cell, or rubs it out again. *)
let toggle board cell digit =
  let flip sets index = sets.(index) <- sets.(index) lxor (1 lsl digit) in
  board.cells.(cell) <- board.cells.(cell) lxor digit;
  flip board.rows (cell / 9);
  flip board.columns (cell mod 9);
  flip board.boxes (box cell)

(* The empty cell with the fewest candidates, or -1 if the board is full. *)
let tightest board =
  let best = ref (-1) and fewest = ref max_int in
  for cell = 0 to 80 do
    let count = if board.cells.(cell) = 0 then size (candidates board cell) else max_int in
    if count < !fewest then begin
      best := cell;
      fewest := count
    end
  done;
  !best

let[@zero_alloc strict] rec solve board =
  match tightest board with -1 -> true | cell -> try_from board cell 1

and try_from board cell digit =
  if digit > 9 then false
  else if candidates board cell land (1 lsl digit) = 0 then try_from board cell (digit + 1)
  else begin
    board.moves <- board.moves + 1;
    toggle board cell digit;
    solve board || (toggle board cell digit; try_from board cell (digit + 1))
  end

let of_rows rows =
  let sets () = Array.make 9 0 in
  let board = { cells = Array.make 81 0; rows = sets (); columns = sets (); boxes = sets (); moves = 0 } in
  String.concat "" rows
  |> String.iteri (fun cell c -> if c <> '.' then toggle board cell (Char.code c - Char.code '0'));
  board

let print board =
  board.cells
  |> Array.iteri (fun cell digit ->
         if cell = 27 || cell = 54 then print_endline "------+-------+------";
         Printf.printf "%d%s" digit (match cell mod 9 with 8 -> "\n" | 2 | 5 -> " | " | _ -> " "))

let () =
  let board =
    of_rows
      [ "8........"; "..36....."; ".7..9.2.."; ".5...7..."; "....457.."; "...1...3."; "..1....68"; "..85...1.";
        ".9....4.." ]
  in
  if solve board then print board else print_endline "no solution";
  Printf.printf "%d moves\n" board.moves
