(* What a [@pure] function gives back is the very block that it was given, not a copy. *)
let items = [ 1; 2 ]
let[@pure] same x = x
let[@pure] get () = items
let[@pure] rest (l : int list) = match l with [] -> [] | _ :: rest -> rest
let[@inline never] make n = Some n

let () =
  let made = make 1 and pair = (3, 3 + 1) in
  Printf.printf "%b %b %b %b\n" (same made == made) (same pair == pair) (get () == items) (rest items == List.tl items)
