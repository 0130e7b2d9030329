(* Each inlined copy of `total` needs 12 words of its caller's frame, however many there are. *)
let rec sum a i = if i < 0 then 0 else a.(i) + sum a (i - 1)
let[@zero_alloc] [@inline] total n = sum [| n; n; n; n; n; n; n; n; n; n; n; 1 |] 11

let[@inline never] many n = (* measured: many nor=0 *)
  total n + total (n + 1) + total (n + 2) + total (n + 3) + total (n + 4) + total (n + 5) + total (n + 6)
  + total (n + 7) + total (n + 8) + total (n + 9) + total (n + 10) + total (n + 11)

let () = print_int (many (Array.length Sys.argv))
