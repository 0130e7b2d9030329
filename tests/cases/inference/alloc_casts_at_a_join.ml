(* One field of a pair that goes round a loop is read at two types. *)
let[@zero_alloc] total n =
  let mutable sum = 0 in
  let mutable pair = dyn (0, 1) in
  for i = 1 to n do
    if pair :? (int * int) then begin
      let count, item = pair :?> (int * int) in
      sum <- sum + item;
      pair <- dyn (count + i, 2.5)
    end else begin
      let count, item = pair :?> (int * float) in
      sum <- sum + count + int_of_float item;
      pair <- dyn (count, i)
    end
  done;
  sum

let () = Printf.printf "%d\n" (total (Sys.opaque_identity 4))
