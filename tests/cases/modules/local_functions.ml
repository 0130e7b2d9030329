(* Local functions: what they capture, when their closures are made, and recursive groups with data in them. *)
let identity y =
  let f x = x + y in
  let stored = [ f ] in
  (f == f, List.memq f stored, compare f f)

(* More captures than are passed one by one. *)
let many k =
  let v0 = k + 0 in let v1 = k + 1 in let v2 = k + 2 in let v3 = k + 3 in let v4 = k + 4 in
  let v5 = k + 5 in let v6 = k + 6 in let v7 = k + 7 in let v8 = k + 8 in let v9 = k + 9 in
  let v10 = k + 10 in let v11 = k + 11 in let v12 = k + 12 in let v13 = k + 13 in let v14 = k + 14 in
  let v15 = k + 15 in let v16 = k + 16 in let v17 = k + 17 in let v18 = k + 18 in let v19 = k + 19 in
  let v20 = k + 20 in let v21 = k + 21 in let v22 = k + 22 in let v23 = k + 23 in let v24 = k + 24 in
  let v25 = k + 25 in let v26 = k + 26 in let v27 = k + 27 in let v28 = k + 28 in let v29 = k + 29 in
  let v30 = k + 30 in let v31 = k + 31 in let v32 = k + 32 in let v33 = k + 33 in let v34 = k + 34 in
  let v35 = k + 35 in let v36 = k + 36 in let v37 = k + 37 in let v38 = k + 38 in let v39 = k + 39 in
  let v40 = k + 40 in let v41 = k + 41 in let v42 = k + 42 in let v43 = k + 43 in let v44 = k + 44 in
  let v45 = k + 45 in let v46 = k + 46 in let v47 = k + 47 in let v48 = k + 48 in let v49 = k + 49 in
  let v50 = k + 50 in let v51 = k + 51 in let v52 = k + 52 in let v53 = k + 53 in let v54 = k + 54 in
  let v55 = k + 55 in let v56 = k + 56 in let v57 = k + 57 in let v58 = k + 58 in let v59 = k + 59 in
  let rec sum n =
    if n > 0 then (fun () -> sum (n - 1)) ()
    else
      v0 + v1 + v2 + v3 + v4 + v5 + v6 + v7 + v8 + v9 + v10 + v11 + v12 + v13 + v14
      + v15 + v16 + v17 + v18 + v19 + v20 + v21 + v22 + v23 + v24 + v25 + v26 + v27 + v28 + v29
      + v30 + v31 + v32 + v33 + v34 + v35 + v36 + v37 + v38 + v39 + v40 + v41 + v42 + v43 + v44
      + v45 + v46 + v47 + v48 + v49 + v50 + v51 + v52 + v53 + v54 + v55 + v56 + v57 + v58 + v59
  in
  sum 3 + List.fold_left (fun total n -> total + sum n) 0 [ 1; 2 ]

type machine = { state : int; next : unit -> machine }
type ring = Ring of ring array * int

let toggle a b =
  let rec on = { state = a; next = turn_off } and off = { state = b; next = (fun () -> on) } and turn_off () = off in
  on

let counter = let count = ref 0 in fun () -> incr count; !count
let rec memo = let table = Hashtbl.create 8 in fun n ->
  if n < 2 then n
  else match Hashtbl.find_opt table n with
    | Some known -> known
    | None -> let sum = memo (n - 1) + memo (n - 2) in Hashtbl.add table n sum; sum

let through_let n = let rec items = let doubled = 2 * n in (doubled / 2) :: items in List.nth items 5
let in_array n = let rec all = [| ring; ring |] and ring = Ring (all, n) in match ring with Ring (a, _) -> a.(1) == ring
let trace label value = print_string label; value
let labelled ~a ?(b = trace "default " 2) ~c d = (a * 1000) + (b * 100) + (c * 10) + d

(* A ref that is a slot must hold its latest value in a handler. *)
let progress () =
  let step = ref 0 in
  (try
     for i = 1 to 10 do
       step := i;
       if i = 4 then raise Exit
     done
   with Exit -> step := !step * 10);
  !step

let () =
  let a, b, c = identity (counter ()) in
  Printf.printf "%b %b %d %d\n" a b c (many (counter ()));
  let m = toggle 1 2 in
  Printf.printf "%d %d %b\n" m.state (m.next ()).state ((m.next ()).next () == m);
  Printf.printf "%d %d %b %d\n" (memo 80) (through_let 7) (in_array 1) (progress ());
  let waiting = labelled ~c:(trace "c " 3) in
  Printf.printf "%d\n" (waiting ~a:1 4);
  let last = labelled 9 ~a:5 in
  Printf.printf "%d\n" (last ~c:1);
  let closures = Array.make 3 (fun () -> 0) in
  for i = 0 to 2 do
    let own = ref i in
    closures.(i) <- (fun () -> incr own; !own)
  done;
  Array.iter (fun f -> ignore (f ()); print_int (f ())) closures;
  print_newline ();
  print_endline (try string_of_int (Array.length (Array.make (counter ()) 0.)) with Out_of_memory -> "full")
