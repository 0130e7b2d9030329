(* Loops that run unchecked or in pairs must still overlap, and fail, as if they ran a turn at a time. *)
let[@inline never] shift (from : float array) into by n = for i = 1 to n do into.(i + by) <- from.(i) *. 2. done
let[@inline never] divide (a : float array) k = for i = 0 to Array.length a - 1 do a.(i) <- a.(i) /. a.(k) done
let[@inline never] roots a b n = for i = 0 to n do b.(i) <- sqrt (abs_float (-.a.(i))) -. 0.5 done
let[@inline never] falling (a : int array) b n = for i = n downto -1 do a.(i) <- a.(i) + b.(i + 1) done

let attempt show make f =
  let a = Array.init 12 make and b = Array.init 9 make in
  (try f a b with Invalid_argument _ -> print_string "out: ");
  Array.iter show (Array.append a b);
  print_newline ()

let () =
  let floats = attempt (Printf.printf "%g ") (fun i -> float (i + 1)) in
  for by = -1 to 2 do
    floats (fun a _ -> shift a a by 9);
    floats (fun a b -> shift a b by 11)
  done;
  List.iter (fun k -> floats (fun a _ -> divide a k)) [ 0; 1; 6; 11; 12 ];
  List.iter (fun n -> floats (fun a b -> roots a b n)) [ -1; 0; 5; 6; 8; 9 ];
  List.iter (fun n -> attempt (Printf.printf "%d ") succ (fun a b -> falling a b n)) [ 0; 7; 8 ]
