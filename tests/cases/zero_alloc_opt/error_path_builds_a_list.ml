(* Only `report` builds a list, and `weigh` calls it only to raise. So the cells of `weigh` lie in its frame. *)

let rec length = function [] -> 0 | _ :: rest -> 1 + length rest
let seen = ref []

let rec weigh n =
  if n = 0 then 0 else if n < 0 then (report (-n); raise Exit) else length [ n; n + 1; n + 2 ] + weigh (n - 1)

and report n =
  if n > 0 then begin
    for i = 1 to n do seen := weigh i :: !seen; Printf.printf "%d %d\n" i n; report (n - 1) done
  end

let[@zero_alloc] total n = weigh n
let () = Printf.printf "%d\n" (total (Sys.opaque_identity 4))
