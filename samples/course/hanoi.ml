(* The towers of Hanoi: recursive calls that permute their arguments. *)
let moves_onto = Array.make 3 0

let rec move discs source target spare =
  if discs > 0 then begin
    move (discs - 1) source spare target;
    moves_onto.(target) <- moves_onto.(target) + 1;
    move (discs - 1) spare target source
  end

let () = move 13 0 2 1; Array.iter (fun count -> print_int count; print_newline ()) moves_onto
