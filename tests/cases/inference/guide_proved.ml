let opening = ref (dyn 0)

let[@zero_alloc] balance (payments : dyn array) =
  let mutable sum = !opening :?> (int or float) in
  for i = 0 to Array.length payments - 1 do
    sum <- Generic.add sum payments.(i)
  done;
  sum

(* type: balance(dyn array) = float or int *)
(* measured: balance nor=0 *)
let () = Generic.print (balance [| dyn 20; dyn 2.5 |])
