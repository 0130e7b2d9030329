(* Each loop looks like one whose bounds check can go, and is not. *)
let attempt name f = Printf.printf "%s: %s\n" name (try string_of_int (f ()) with Invalid_argument s -> s | Division_by_zero -> "zero")
let[@inline never] past_the_end a = let s = ref 0 in for i = 0 to Array.length a do s := !s + a.(i) done; !s
let[@inline never] from_below a n = let s = ref 0 in for i = n to Array.length a - 1 do s := !s + a.(i) done; !s
let[@inline never] down_too_far a = let s = ref 0 in for i = Array.length a - 1 downto -1 do s := !s + a.(i) done; !s
let[@inline never] next a = let s = ref 0 in for i = 0 to Array.length a - 1 do s := !s + a.(i + 1) done; !s
let[@inline never] other a b = let s = ref 0 in for i = 0 to Array.length a - 1 do s := !s + b.(i) done; !s
let[@inline never] wraps_up a i = if i >= 0 && i + 1 < Array.length a then a.(i + 1) else -1
let[@inline never] wraps_down a i = if i < Array.length a && i - 1 >= 0 then a.(i - 1) else -1
let[@inline never] remainder a i = a.(i mod Array.length a)
let[@inline never] masked a i = a.(i land (Array.length a - 1))
let[@inline never] steps_over a = let rec go i s = if i = Array.length a then s else go (i + 2) (s + a.(i)) in go 0 0
let[@inline never] starts_past a = let rec go i s = if i = Array.length a then s else go (i + 1) (s + a.(i)) in go 5 0
let[@inline never] halves i = if i < 10 then (i / 2) + (i mod 4) else 0
let[@inline never] counts_past_max start =
  let rec go i n = if n = 0 then i / 4 else go (i + 1) (n - 1) in
  if start >= 0 then go start 3 else 0
let[@inline never] divides n d = if d >= 0 then n / d else 0

let () =
  let a = [| 1; 2; 3 |] in
  attempt "past the end" (fun () -> past_the_end a);
  attempt "from below" (fun () -> from_below a (-1));
  attempt "down too far" (fun () -> down_too_far a);
  attempt "next" (fun () -> next a);
  attempt "other" (fun () -> other a [| 1 |]);
  attempt "wraps up" (fun () -> wraps_up a max_int);
  attempt "wraps down" (fun () -> wraps_down a min_int);
  attempt "remainder" (fun () -> remainder a (-1));
  attempt "masked" (fun () -> masked [||] 1);
  attempt "steps over" (fun () -> steps_over a);
  attempt "starts past" (fun () -> starts_past a);
  attempt "halves" (fun () -> halves (-7));
  attempt "counts past max" (fun () -> counts_past_max (max_int - 1));
  attempt "divides" (fun () -> divides 1 0)
