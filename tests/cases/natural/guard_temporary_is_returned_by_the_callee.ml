(* A callee may give its argument back. The block is then in the frame only if that result is not kept. *)
type cursor = { mutable at : int }

let rec skip c n = if n = 0 then c else (c.at <- c.at + 1; let c = skip c (n - 1) in c.at <- c.at + 1; c)
let rec first pair n = if n = 0 then fst pair else let c = first pair (n - 1) in ignore (Hashtbl.hash (pair : cursor * int)); c
let rec wrap c n = if n = 0 then [ c ] else List.rev (wrap c (n - 1))
let kept = ref { at = 0 }
let[@zero_alloc] [@inline never] lent n = (skip { at = n } 2).at
let[@inline never] returned n = skip { at = n } 2
let[@inline never] stored n = kept := skip { at = n } 3
let[@inline never] inner n = first ({ at = n }, n) 2
let[@inline never] wrapped n = wrap { at = n } 2
let rec churn n = if n = 0 then 0 else n + churn (n - 1) + churn (n / 9)

let () =
  let n = Array.length Sys.argv in
  let a = returned n and b = inner (n + 1) and c = wrapped (n + 2) in
  stored n;
  let last = ref { at = 0 } in
  for i = 1 to 3 do
    let next = skip { at = i } 1 in
    print_int !last.at;
    last := next
  done;
  ignore (Sys.opaque_identity (churn 30));
  Printf.printf " %d %d %d %d %d\n" (lent n) a.at b.at (List.hd c).at !kept.at
