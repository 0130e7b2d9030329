(* Knuth, Morris and Pratt's search. *)
let occurrences pattern text =
  let border = Array.make (String.length pattern + 1) 0 in
  let rec extend matched c =
    if matched < String.length pattern && pattern.[matched] = c then matched + 1
    else if matched = 0 then 0
    else extend border.(matched) c
  in
  for i = 1 to String.length pattern - 1 do border.(i + 1) <- extend border.(i) pattern.[i] done;
  let matched = ref 0 and count = ref 0 in
  String.iter (fun c -> matched := extend !matched c; if !matched = String.length pattern then incr count) text;
  !count

let rec fibonacci_word a b n = if n = 0 then b else fibonacci_word b (b ^ a) (n - 1)
let () = print_int (occurrences "abaababa" (fibonacci_word "a" "ab" 18)); print_newline ()
