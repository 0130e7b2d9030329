(* The function of a `let rec` is reached only through the cell that stood for it. *)
let churn () =
  Gc.full_major ();
  for i = 1 to 100_000 do
    ignore (Sys.opaque_identity (fun x -> x - i))
  done

let[@inline never] make k =
  let rec count =
    let step = k + 1 in
    fun n -> if n = 0 then 0 else step + count (n - 1)
  in
  count

let () =
  let counters = List.init 100 make in
  churn ();
  print_int (List.fold_left (fun sum count -> sum + count 3) 0 counters)
